"""Works out a claim's figure from the sources' figures: totals, differences, shares, rates and durations.

`gathering` finds the `operands` that belong to the claim, and `cues` reads which sum its words call for.
`amounts`, `shares` and `calendar` list what can be made, `search` weighs it, and `chance` decides.
"""
