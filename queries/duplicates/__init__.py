"""Games that repeat other games. docs/duplicates.md gives the rules.

Of the games that are one game, the keeper is the one to keep, and the others are its copies.
"""
