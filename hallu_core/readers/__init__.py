"""Bytes to documents, rows and token probabilities."""
