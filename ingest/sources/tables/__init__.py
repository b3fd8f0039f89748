"""Tables as sources: Parquet files and Arrow streams, written as PGN text. These modules load pyarrow."""
