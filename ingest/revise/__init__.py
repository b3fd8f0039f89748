"""Rewriting the segments in which games are removed, replaced or given other tags."""
