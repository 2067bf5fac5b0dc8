"""The deep engine: evidence by meaning, NLI, and their combination with the quick engine's signals."""
