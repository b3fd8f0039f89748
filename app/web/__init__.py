"""The explorer in a browser: one page, and the read-only JSON that it asks for."""
