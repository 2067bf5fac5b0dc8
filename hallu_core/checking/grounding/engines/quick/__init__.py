"""The quick engine: the overlap of words, with no model to download."""
