"""The commands other than import that write a database: remove, edit, optimize, verify and openings."""
