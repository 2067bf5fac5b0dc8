"""Chats and agents' traces, as records for their turns."""
