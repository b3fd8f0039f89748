"""Which spellings of names are one person. docs/players.md gives the rules.

`roster` reads the spellings, `names` compares their text and `careers` their years and ratings. `directory` links those
that fit, `grouping` joins them into people, and `lookup` finds the person that the user typed.
"""
