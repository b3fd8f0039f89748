"""Writing results to files: PGN, books, and what output must never overwrite."""
