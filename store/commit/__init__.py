"""Atomic commits, which leave the queries that are under way undisturbed."""
