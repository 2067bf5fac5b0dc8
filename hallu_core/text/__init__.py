"""Sentences, claims, quantities and names, with their offsets."""
