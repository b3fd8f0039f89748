"""Searching games: selection -> plan -> candidates -> finders, which confirm by replay -> hits. See pipeline.py."""
