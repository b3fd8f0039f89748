# Finding a position by replay, where no index can.

cdef struct Keys:
    const int64_t* each
    size_t count


cdef inline bint has_key(Keys keys, int64_t key) noexcept nogil:
    cdef size_t index
    for index in range(keys.count):
        if keys.each[index] == key:
            return True
    return False


cdef inline bint is_wanted_position(const Board* board, Keys keys) noexcept nogil:
    return has_key(keys, search_key(board)) or (not is_orthodox(board) and has_key(keys, pocketless_key(board)))


cdef int first_arrival(Span blob, Keys keys, Move* following) noexcept nogil:
    """Return the first ply at which the position has one of the keys, NOT_FOUND or DAMAGED; and set the next move."""
    cdef Replay game
    if not open_replay(&game, blob):
        return DAMAGED
    while not is_wanted_position(&game.board, keys):
        if not play_next(&game):
            return DAMAGED if game.is_damaged else NOT_FOUND
    cdef int ply = game.ply
    following[0] = move_at(&game, ply)
    play_next(&game)  # to check that move
    return <int>DAMAGED if game.is_damaged else ply
