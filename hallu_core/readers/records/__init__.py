"""A file of any supported format, in any tool’s layout, as a stream of records."""
