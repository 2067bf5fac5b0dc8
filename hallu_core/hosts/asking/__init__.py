"""Calls to the user's own model, from the command and the library. The page has no part in this."""
