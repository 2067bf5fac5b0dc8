"""Reports as HTML: for the page, for a self-contained file, and for pasting as rich text."""
