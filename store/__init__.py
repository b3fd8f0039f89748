"""What writers and queries share: the database's format, its commits, threads, errors, and how DuckDB is started."""
