"""From rows to the files of a segment: Parquet tables and an index run."""
