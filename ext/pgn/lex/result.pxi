# Parsing a game's result, in any of its spellings.

cdef inline int read_half_points(Cursor* at, Cursor end) noexcept nogil:
    """Step over one side's points and return them doubled; -1 if none come next."""
    if accept(at, end, b"1/2") or accept(at, end, b"\xc2\xbd") or accept(at, end, b"\xbd"):
        return 1
    if accept(at, end, b"0.5") or accept(at, end, b"0,5"):
        return 1
    if accept(at, end, b"1"):
        return 2
    return 0 if accept(at, end, b"0") else -1


cdef Result read_result(Cursor* at, Cursor end) noexcept nogil:
    """Step over a result and return it: 1-0, 1 - 0, 1:0, 0.5-0.5, or a lone half. Else return NO_RESULT."""
    cdef Cursor cursor = at[0]
    if accept(at, end, b"*"):
        return UNDECIDED
    cdef int white = read_half_points(&cursor, end)
    cdef Cursor first_end = cursor
    if white < 0:
        return NO_RESULT
    cursor += peek(cursor, end) == c' '
    if not accept_dash(&cursor, end) and not accept(&cursor, end, b":"):
        if white != 1 or at[0][0] == c'0' or not (peek(first_end, end) <= c' ' or first_end[0] == c')'):
            return NO_RESULT
        at[0] = first_end
        return DRAWN
    cursor += peek(cursor, end) == c'\r'
    cursor += peek(cursor, end) == c' ' or peek(cursor, end) == c'\n'  # lines are wrapped after a dash
    cdef int black = read_half_points(&cursor, end)
    if black < 0 or white + black != 2:
        return NO_RESULT
    at[0] = cursor
    return WHITE_WINS if white == 2 else BLACK_WINS if white == 0 else DRAWN


cdef Cursor scan_bracketed_result(Cursor at, Cursor end, int* result) noexcept nogil:
    """Return the end of a result such as (1-0) and set `result`, or return NULL."""
    at += 1
    result[0] = read_result(&at, end)
    return at if result[0] != NO_RESULT and accept(&at, end, b")") else <Cursor>NULL
