"""Checks that put prompts to the user's own model: drawing samples, the chain of verification, a judge."""
