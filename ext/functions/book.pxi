# Games' first moves as a Polyglot book has them.

cdef struct BookColumns:
    Column key
    Column move
    Column points  # the mover's: 2 for a win and 1 for a draw


cdef inline uint64_t book_key(const Board* board, Move last) noexcept nogil:
    """Polyglot counts an en passant square even where the pawn that could take is pinned."""
    cdef Square pawn = target_of(last)
    cdef bint was_double_step = origin_of(last) ^ pawn == 16 and role_of(board.pieces[pawn]) == PAWN
    if was_double_step and PAWN_ATTACKS[board.turn ^ 1][pawn ^ 8] & squares_of(board, board.turn, PAWN):
        return polyglot_key(board) ^ EN_PASSANT_KEYS[board.en_passant] ^ EN_PASSANT_KEYS[pawn ^ 8]
    return polyglot_key(board)


cdef bint put_book_moves(BookColumns* columns, Span blob, uint64_t result, size_t max_plies) noexcept nogil:
    cdef PackedGame game
    cdef Move move = NO_MOVE
    cdef uint64_t key
    if not unpack(&game, blob):
        return False
    for _ in range(min(game.plies, max_plies) if is_orthodox(&game.board) else 0):
        key = book_key(&game.board, move)
        move = next_move(&game)
        if kind_of(move) == NULL_MOVE:
            break
        put_number(&columns.key, key)
        put_number(&columns.move, target_of(move) | origin_of(move) << 6 | max(promotion_of(move), <Role>1) - 1 << 12)
        put_number(&columns.points, 2 if result == game.board.turn else result == DRAWN)
        if not play(&game.board, move):
            return False
    return True


def book_moves(BorrowedStrings packed_moves not None, const int64_t[::1] facts, size_t plies):
    cdef const Strings* games = &packed_moves.view
    cdef BookColumns columns
    cdef Table table = as_table(&columns, sizeof(BookColumns))
    cdef size_t row
    if <size_t>facts.shape[0] != games.rows:
        raise ValueError("the arrays differ in length")
    declare_number(&columns.key, b"key", 8)
    declare_number(&columns.move, b"move", 4)
    declare_number(&columns.points, b"points", 4)
    try:
        with nogil:
            for row in range(games.rows):
                if is_present(games, row) and not put_book_moves(
                    &columns, string_at(games, row), fact(facts[row], RESULT_FACT, WHITE_ELO_FACT), plies
                ):
                    raise ValueError(BAD_MOVES.decode())
        return export_table(table)
    finally:
        release_table(table)
