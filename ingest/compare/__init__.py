"""Deciding which games of a changed or overlapping source are new, known, replaced or gone."""
