"""One row at a time: scoring it, grading it, and adding it to a compact tally."""
