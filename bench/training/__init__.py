"""Trains the update of the deep engine's model. bench/train.py is the command."""
