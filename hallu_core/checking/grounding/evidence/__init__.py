"""The sources as an index of passages, and the choice of those that bear on a claim."""
