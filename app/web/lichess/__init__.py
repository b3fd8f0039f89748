"""Lichess's opening explorer API, answered from the database."""
