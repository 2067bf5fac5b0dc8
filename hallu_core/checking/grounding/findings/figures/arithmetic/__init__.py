"""Works out a claim's figure from the sources' figures: totals, differences, shares, rates and durations.

`operands` gathers the figures that belong to the claim, `cues` reads which operation its words call for,
`amounts`, `shares` and `calendar` list what can be made of them, and `search` weighs it all against chance.
"""
