# Games' first moves as a Polyglot book has them.

cdef struct BookColumns:
    Column key
    Column move
    Column points  # the mover's: 2 for a win and 1 for a draw


cdef inline uint64_t book_key(const Board* board, Move last) noexcept nogil:
    """Return the key as Polyglot has it, with an en passant square even where the pawn that could take is pinned."""
    cdef Square pawn = target_of(last)
    cdef bint was_double_step = origin_of(last) ^ pawn == 16 and role_of(board.pieces[pawn]) == PAWN
    if was_double_step and PAWN_ATTACKS[board.turn ^ 1][pawn ^ 8] & squares_of(board, board.turn, PAWN):
        return polyglot_key(board) ^ EN_PASSANT_KEYS[board.en_passant] ^ EN_PASSANT_KEYS[pawn ^ 8]
    return polyglot_key(board)


cdef inline uint16_t book_move(Move move) noexcept nogil:
    cdef Role promotion = promotion_of(move) - PAWN if promotion_of(move) else 0
    return target_of(move) | origin_of(move) << 6 | promotion << 12


cdef bint put_book_moves(BookColumns* columns, Span blob, uint64_t result, size_t max_plies) noexcept nogil:
    """Add a row for each of the game's first moves, up to a null move. Return false if the game is damaged."""
    cdef Replay game
    cdef Move move = NO_MOVE
    cdef uint64_t key
    if open_replay(&game, blob) and is_orthodox(&game.board):
        while game.ply < min(game.plies, max_plies) and not game.is_damaged:
            key = book_key(&game.board, move)
            move = move_at(&game, game.ply)
            if kind_of(move) == NULL_MOVE:
                break
            put_number(&columns.key, key)
            put_number(&columns.move, book_move(move))
            put_number(&columns.points, 2 if result == game.board.turn else result == DRAWN)
            play_next(&game)
    return not game.is_damaged
