# Writing only a part of a game. What comes before the part is written as usual, and then taken back.

cdef struct Excerpt:
    int64_t line  # the variation that becomes the main line, or 0
    int64_t first_ply
    int64_t last_ply  # no line goes past it
    TextPlace start  # of the movetext
    bint has_begun
    bint has_ended  # short of the game's own end, so that the rest need not be gone through


cdef inline bint starts_late(const Excerpt* excerpt) noexcept nogil:
    return excerpt.line != 0 or excerpt.first_ply != 0


cdef inline bint begin_if_at(Excerpt* excerpt, WrappedText* lines, int64_t line, int64_t ply) noexcept nogil:
    """Take back all the movetext if the excerpt begins here, and tell whether it does."""
    if excerpt.has_begun or line != excerpt.line or ply != excerpt.first_ply:
        return False
    erase_to(lines, excerpt.start)
    excerpt.has_begun = True
    return True


cdef inline bint is_past_end(const Excerpt* excerpt, int64_t ply) noexcept nogil:
    return unlikely(ply > excerpt.last_ply) and excerpt.has_begun


cdef bint play_to_excerpt(Replay* replay, const Excerpt* excerpt, const StoredNotes* variations) noexcept nogil:
    """Take a game from its start to the excerpt's first position. Return false if it has none."""
    cdef int64_t ply = 0
    cdef size_t row = variations.next
    if excerpt.line:
        while row < variations.end and variations.number[row] != excerpt.line:
            row += 1
        if row == variations.end or not open_replay(replay, text_or_empty(&variations.text, row)):
            return False
        ply = <int64_t>variations.ply[row] - 1
    return ply <= excerpt.first_ply and play_stored_to(replay, excerpt.first_ply - ply)
