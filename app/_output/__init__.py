"""Checking, opening and writing the files that results go to. The API and the command line share it."""
