# The signs that may follow a move: check, mate and en passant.

cdef enum:
    CHECK_SIGN = 1
    MATE_SIGN = 2
    EN_PASSANT_SIGN = 4

cdef Phrases SIGNS


cdef void init_signs() noexcept nogil:
    # ++ is mate to some and double check to others.
    define_phrases(&SIGNS, CHECK_SIGN, utf8("+, †, ‡, check, ch, dis, dble, dbl\0"))
    define_phrases(&SIGNS, CHECK_SIGN | MATE_SIGN, "#, checkmate, mate, Mate")
    define_phrases(&SIGNS, EN_PASSANT_SIGN, "e.p, e. p, ep")


cdef int read_sign(Cursor* at, Cursor end) noexcept nogil:
    """Step over one sign, perhaps in brackets, and return what it means; 0 if none comes next."""
    cdef Cursor cursor = at[0]
    cdef bint has_bracket = accept(&cursor, end, b"(")
    cdef int sign = read_phrase(&cursor, end, &SIGNS)
    if sign < 0:
        return 0
    if is_letter(cursor[-1]):
        accept(&cursor, end, b".")
    elif has_bracket:  # (+) is a forfeit
        return 0
    if has_bracket and not accept(&cursor, end, b")"):
        return 0
    at[0] = cursor
    return sign
