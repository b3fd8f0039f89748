# Finding a position by replay, where no index can.

cdef inline bint is_wanted_position(const Board* board, const int64_t* keys, size_t count) noexcept nogil:
    cdef int64_t key = search_key(board)
    cdef int64_t looser_key = key if is_orthodox(board) else <int64_t>pocketless_key(board)
    cdef size_t index
    for index in range(count):
        if keys[index] == key or keys[index] == looser_key:
            return True
    return False


cdef int first_arrival(Span blob, const int64_t* keys, size_t count, Move* following) noexcept nogil:
    """Return the first ply at which the position has one of the keys, NOT_FOUND or DAMAGED; and set the next move."""
    cdef Replay game
    if not open_replay(&game, blob):
        return DAMAGED
    while not is_wanted_position(&game.board, keys, count):
        if not play_next(&game):
            return DAMAGED if game.is_damaged else NOT_FOUND
    cdef int ply = game.ply
    following[0] = move_at(&game, ply)
    play_next(&game)  # to check that move
    return <int>DAMAGED if game.is_damaged else ply
