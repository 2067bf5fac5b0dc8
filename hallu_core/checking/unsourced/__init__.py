"""Checks that need no source: other samples, token probabilities, verification, critics and ensembles."""
