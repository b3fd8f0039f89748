# One move in SAN or UCI that is the argument of a function, and not part of a game.

cdef Move read_lone_move(const Board* board, Span text, char* reason) noexcept nogil:
    """Return the legal move that the text names; or NO_MOVE, with the reason in REASON_SIZE bytes."""
    cdef Move moves[MAX_CANDIDATES]
    cdef San san
    text = trimmed(text)
    cdef Cursor at = parse_san(text.start, text.end, &san, SAN_NOTATION)
    while at and at < text.end and (at[0] in b" !?" or read_sign(&at, text.end)):
        at += peek(at, text.end) in b" !?"
    if at != text.end:
        snprintf(reason, REASON_SIZE, b"a move is written as in Nf3 or g1f3")
        return NO_MOVE
    cdef int count = fitting_moves(board, san, moves)
    if count == 1:
        return moves[0]
    if count:
        explain_ambiguity(reason, board, moves, count)
    else:
        explain_illegal(reason, board, san)
    return NO_MOVE
