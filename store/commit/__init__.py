"""Changing a database all at once, and never under a query."""
