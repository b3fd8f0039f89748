"""The database folder: its schemas, its manifest and its commits."""
