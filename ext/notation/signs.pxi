# The signs that may follow a move: check, mate and en passant.

cdef enum:
    CHECK_SIGN = 1
    MATE_SIGN = 2
    EN_PASSANT_SIGN = 4

cdef struct Sign:
    const char* text
    int meaning

# A longer text comes before any that it starts with. ++ is mate to some and double check to others.
cdef Sign SIGNS[15]
SIGNS[:] = [
    Sign(b"+", CHECK_SIGN), Sign(b"\xe2\x80\xa0", CHECK_SIGN), Sign(b"#", CHECK_SIGN | MATE_SIGN),
    Sign(b"\xe2\x80\xa1", CHECK_SIGN), Sign(b"checkmate", CHECK_SIGN | MATE_SIGN), Sign(b"check", CHECK_SIGN),
    Sign(b"ch", CHECK_SIGN), Sign(b"mate", CHECK_SIGN | MATE_SIGN), Sign(b"Mate", CHECK_SIGN | MATE_SIGN),
    Sign(b"dis", CHECK_SIGN), Sign(b"dble", CHECK_SIGN), Sign(b"dbl", CHECK_SIGN),
    Sign(b"e.p", EN_PASSANT_SIGN), Sign(b"e. p", EN_PASSANT_SIGN), Sign(b"ep", EN_PASSANT_SIGN),
]


cdef int read_sign(Cursor* at, Cursor end) noexcept nogil:
    """Step over one sign, perhaps in brackets, and return what it means; 0 if none comes next."""
    cdef Cursor cursor = at[0]
    cdef bint has_bracket = accept(&cursor, end, b"(")
    cdef size_t index
    for index in range(sizeof(SIGNS) // sizeof(Sign)):
        if peek(cursor, end) == <uint8_t>SIGNS[index].text[0] and accept(&cursor, end, SIGNS[index].text):
            if is_letter(cursor[-1]):
                accept(&cursor, end, b".")
            elif has_bracket:  # (+) is a forfeit
                return 0
            if has_bracket and not accept(&cursor, end, b")"):
                return 0
            at[0] = cursor
            return SIGNS[index].meaning
    return 0
