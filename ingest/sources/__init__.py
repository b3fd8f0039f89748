"""From the files that a user names to plain PGN text, and where to start in each."""
