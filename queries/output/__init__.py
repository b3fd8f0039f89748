"""Stored games in other formats: PGN, and Polyglot books."""
