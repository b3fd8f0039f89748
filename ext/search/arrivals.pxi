# Finding a position by replay, where no index can.

cdef int first_arrival(PackedGame* game, uint64_t key, Move* following) noexcept nogil:
    """The ply; NOT_FOUND; or DAMAGED. A loose key matches whatever is in the pockets."""
    cdef size_t ply
    cdef bint has_arrived
    for ply in range(game.plies + 1):
        has_arrived = search_key(&game.board) == key or (not is_orthodox(&game.board) and loose_key(&game.board) == key)
        following[0] = next_move(game) if ply < game.plies else <Move>NO_MOVE
        if ply < game.plies and not play(&game.board, following[0]):
            return DAMAGED
        if has_arrived:
            return ply
    return NOT_FOUND


def replay_arrivals(
    const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] facts, int64_t key
):
    cdef const Strings* games = &packed_moves.view
    cdef Column arrivals
    cdef PackedGame game
    cdef Move move = NO_MOVE
    cdef int ply = NOT_FOUND
    cdef size_t row
    if not <size_t>game_ids.shape[0] == <size_t>facts.shape[0] == games.rows:
        raise ValueError("the arrays differ in length")
    declare_text(&arrivals, b"")
    with nogil:
        for row in range(games.rows):
            if is_present(games, row) and ply != DAMAGED:
                ply = first_arrival(&game, key, &move) if unpack(&game, string_at(games, row)) else <int>DAMAGED
                if ply >= 0:
                    put_arrival(&arrivals, Arrival(game_ids[row], facts[row], ply, move_code(move)))
    cdef Memory memory = export_records(&arrivals)
    if ply == DAMAGED:
        raise ValueError(BAD_MOVES.decode())
    return memory
