"""Two runs of the same questions: pairing their rows, and what got better or worse."""
