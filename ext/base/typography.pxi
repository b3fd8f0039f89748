# Spaces and dashes as word processors write them, in UTF-8 and in Windows-1252.

cdef bint accept_dash(Cursor* at, Cursor end) noexcept nogil:
    """Step over a hyphen, or a word processor's dash or minus."""
    if accept(at, end, b"-") or accept(at, end, b"\x96") or accept(at, end, b"\x97"):
        return True
    if starts_with(at[0], end, b"\xe2\x80") and 0x90 <= peek(at[0] + 2, end) <= 0x95:
        at[0] += 3
        return True
    return accept(at, end, b"\xe2\x88\x92")


cdef inline int space_size(Cursor at, Cursor end) noexcept nogil:
    """Return the size of the white space at `at`, or 0. Control bytes and byte-order marks count as space."""
    if likely(at[0] < 0x80):
        return at[0] <= c' '
    if at[0] == 0xA0:
        return 1
    if starts_with(at, end, b"\xc2\xa0") or starts_with(at, end, b"\xc2\x85"):
        return 2
    if starts_with(at, end, b"\xe2\x80\xa8") or starts_with(at, end, b"\xe2\x80\xa9"):  # line and paragraph ends
        return 3
    if starts_with(at, end, b"\xe2\x80") and 0x80 <= peek(at + 2, end) <= 0x8B:  # the typographic spaces
        return 3
    return 3 if starts_with(at, end, b"\xef\xbb\xbf") or starts_with(at, end, b"\xe2\x80\xaf") else 0


cdef inline Cursor skip_space(Cursor at, Cursor end) noexcept nogil:
    cdef int size
    while at < end:
        size = space_size(at, end)
        if size == 0:
            break
        at += size
    return at
