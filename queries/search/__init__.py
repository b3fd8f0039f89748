"""Searching games: selection -> plan -> candidates -> the index or a replay -> hits. See pipeline.py."""
