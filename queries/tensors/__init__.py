"""Selected games as batches of arrays for training a model: games.py, then pools.py, then batches.py."""
