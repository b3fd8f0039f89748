"""Changing what is stored: removing, editing, optimizing, verifying and repairing."""
