"""Which sources hold which games."""
