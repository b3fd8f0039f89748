"""From PGN text to rows, a chunk to each thread."""
