# What one game may hold, and how far the parser looks ahead.

cdef enum:
    MAX_GAME_BYTES = 64 << 20
    MAX_FIRST_COUNTER = 999999  # in a FEN tag, so that every later position's FEN can be read back
    MAX_NESTING = 1000
    MAX_TAGS = 1000
    MAX_WARNINGS = 100  # for each game; later ones are not reported
    MAX_CANDIDATE_POSITIONS = 256  # positions at once, in resolving a descriptive move
    MAX_SEARCH_STEPS = 50000  # positions in all, for each game
    MAX_WEIGHED_WORDS = 100000  # of a game, in choosing the notations to try
    MAX_STRAY_BYTES = 1 << 20  # in one row of problems

cdef enum:
    # A decision looks at most a few times PEEK bytes past what it consumes. So whatever ends
    # LOOKAHEAD bytes before a chunk does is read the same way wherever the input was split.
    PEEK = 400
    LOOKAHEAD = 2048
