"""Records as Rows: which column is which field, and how each kind of cell is read."""
