"""One report on a tally in each module, and the shares and intervals that they have in common."""
