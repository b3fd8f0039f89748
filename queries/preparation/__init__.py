"""Answers for preparing an opening: what was new in a game, and where it left a repertoire."""
