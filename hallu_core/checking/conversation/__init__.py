"""Checks the assistant's answers in a conversation, each against what it had been given by then."""
