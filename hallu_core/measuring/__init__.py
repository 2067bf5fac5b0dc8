"""Many answers: each row is scored by itself, added to a compact tally, and the tally is summarised."""
