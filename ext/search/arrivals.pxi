# Finding a position by replay, where no index can.

from array import array

cdef struct Keys:
    const int64_t* each
    size_t count


cdef inline bint has_key(Keys keys, int64_t key) noexcept nogil:
    cdef size_t index
    for index in range(keys.count):
        if keys.each[index] == key:
            return True
    return False


cdef int first_arrival(PackedGame* game, Keys keys, Move* following) noexcept nogil:
    """The ply; NOT_FOUND; or DAMAGED. A loose key matches whatever is in the pockets."""
    cdef const Board* board = &game.board
    cdef size_t ply
    cdef bint has_arrived
    for ply in range(game.plies + 1):
        has_arrived = has_key(keys, search_key(board)) or (not is_orthodox(board) and has_key(keys, loose_key(board)))
        following[0] = next_move(game) if ply < game.plies else <Move>NO_MOVE
        if ply < game.plies and not play(&game.board, following[0]):
            return DAMAGED
        if has_arrived:
            return ply
    return NOT_FOUND


def replay_arrivals(
    const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] facts, *wanted
):
    cdef const int64_t[::1] numbers = array("q", wanted)
    cdef Keys keys = Keys(&numbers[0], numbers.shape[0])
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
                ply = first_arrival(&game, keys, &move) if unpack(&game, string_at(games, row)) else <int>DAMAGED
                if ply >= 0:
                    put_arrival(&arrivals, Arrival(game_ids[row], facts[row], ply, move_code(move)))
    cdef Memory memory = export_records(&arrivals)
    if ply == DAMAGED:
        raise ValueError(BAD_MOVES.decode())
    return memory
