"""From PGN sources to committed Parquet segments."""
