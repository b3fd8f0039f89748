"""SQL views, SQL functions and position search over a database."""
