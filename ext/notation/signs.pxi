# The signs that may follow a move: check, mate and en passant.

cdef enum:
    CHECK_SIGN = 1
    MATE_SIGN = 2
    EN_PASSANT_SIGN = 4

cdef enum:
    MAX_SIGNS = 24

cdef Phrase SIGNS[MAX_SIGNS]


cdef void init_signs() noexcept nogil:
    define_signs(CHECK_SIGN, utf8("+,†,‡,check,ch,dis,dble,dbl\0"))  # ++ is mate to some and double check to others
    define_signs(CHECK_SIGN | MATE_SIGN, "#,checkmate,mate,Mate")
    define_signs(EN_PASSANT_SIGN, "e.p,e. p,ep")


cdef void define_signs(int meaning, const char* texts) noexcept nogil:
    cdef Span rest = span_of(texts)
    while size_of(rest):
        add_phrase(SIGNS, MAX_SIGNS, meaning, take_until(&rest, c','))


cdef int read_sign(Cursor* at, Cursor end) noexcept nogil:
    """Step over one sign, perhaps in brackets, and return what it means; 0 if none comes next."""
    cdef Cursor cursor = at[0]
    cdef bint has_bracket = accept(&cursor, end, b"(")
    cdef const Phrase* sign = accept_phrase(&cursor, end, SIGNS)
    if sign == NULL:
        return 0
    if is_letter(cursor[-1]):
        accept(&cursor, end, b".")
    elif has_bracket:  # (+) is a forfeit
        return 0
    if has_bracket and not accept(&cursor, end, b")"):
        return 0
    at[0] = cursor
    return sign.meaning
