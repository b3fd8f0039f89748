"""Which sources hold which games, and what to make of a source that has changed or overlaps another."""
