# New games from real ones, for benchmarks: the same beginning, then random moves to about the same length.

cdef enum:
    FEWEST_REAL_PLIES = 10
    FEWEST_RANDOM_PLIES = 16  # so many that no two games come out alike


cdef Move random_move(const Board* board, uint64_t* state) noexcept nogil:
    """Choose a move. Captures are favoured, as players favour them. No move mates, so the real result can stand."""
    cdef Move moves[MAX_MOVES]
    cdef int count = legal_moves(board, moves, MAX_MOVES)
    cdef Board after
    cdef int attempt
    cdef Move move
    for attempt in range(32 if count else 0):
        state[0] = mix64(state[0], attempt + 1)
        move = moves[state[0] % count]
        if attempt < 3 and not captured_by(board, move):
            continue
        after = board[0]
        play_unchecked(&after, move)
        if not is_checkmate(&after):
            return move
    return NO_MOVE


cdef const char* call_random_game(Call* call) noexcept nogil:
    """Make a new game from a real one. The number is the seed."""
    cdef Move moves[MAX_PLIES]
    cdef Replay* game = &call.game
    cdef uint64_t state = mix64(1, call.number)
    cdef size_t ply = 0
    if game.match_moves.start or game.plies > MAX_PLIES:
        return damaged_moves()
    cdef Board start = game.board
    cdef size_t plies = max(game.plies, <size_t>(FEWEST_REAL_PLIES + FEWEST_RANDOM_PLIES))
    cdef size_t real = FEWEST_REAL_PLIES + state % (plies - FEWEST_REAL_PLIES - FEWEST_RANDOM_PLIES + 1)
    while ply < plies:
        moves[ply] = next_move(game) if ply < real and ply + 1 < game.plies else random_move(&game.board, &state)
        if moves[ply] == NO_MOVE or not play(&game.board, moves[ply]):
            break
        ply += 1
    put_packed(&call.result, &start, moves, ply, span(NULL, NULL))
    return NULL
