"""Which spellings of names are one person. docs/players.md gives the rules.

`spellings` reads the spellings, `names` compares their text and `careers` their years and ratings. `people` links those
that fit, `grouping` joins them into people, and `lookup` finds the person that the user typed.
"""
