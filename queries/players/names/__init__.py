"""What can be told from the text of names alone, with no games: their parts, and how well two of them fit."""
