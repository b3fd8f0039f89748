# A packed game as rows of the stored table `moves`.

cdef struct MoveColumns:
    Column ply
    Column move_number
    Column san  # this and the next are words, for `as_dictionary`
    Column uci
    Column fen
    Column details
    Column variant_fen_before  # NULL in standard chess


cdef void declare_moves(MoveColumns* columns) noexcept nogil:
    declare_number(&columns.ply, b"ply", 4)
    declare_number(&columns.move_number, b"move_number", 4)
    declare_number(&columns.san, b"san", 8)
    declare_number(&columns.uci, b"uci", 8)
    declare_text(&columns.fen, b"fen")
    declare_number(&columns.details, b"details", 8)
    declare_text(&columns.variant_fen_before, b"variant_fen_before")


cdef uint64_t put_variant_columns(MoveColumns* columns, const Replay* game, Move move) noexcept nogil:
    """Fill the column that only variants have, before the move is played. Return their part of the details."""
    cdef Board after
    cdef uint64_t wins = False
    if columns.variant_fen_before.is_wanted:
        put_fen(&columns.variant_fen_before, &game.board)
    if columns.details.is_wanted:
        after = game.board
        play_unchecked(&after, move)
        wins = is_won_by_rule(&after) and not is_in_check(&after, after.turn)
    return wins << WIN_DETAIL | (game.match_ply != 0) << IN_MATCH_DETAIL | game.match_ply << MATCH_PLY_DETAIL


cdef inline void put_move(MoveColumns* columns, Replay* game, Move move) noexcept nogil:
    """Play the move, and fill its stored columns."""
    cdef Board* board = &game.board
    cdef uint64_t details = details_before(board, move)
    cdef Undo undo = Undo(board.en_passant, board.castling_rooks, board.halfmoves)
    if not is_orthodox(board):
        details |= put_variant_columns(columns, game, move)
    cdef uint8_t* out = add_word_row(&columns.uci) if columns.uci.is_wanted else NULL
    if out:
        write_uci(out, move, board.is_chess960)
    out = add_word_row(&columns.san) if columns.san.is_wanted else NULL
    if out:
        play_and_write_san(out, board, move)
    else:
        play_unchecked(board, move)
    if columns.fen.is_wanted:
        put_fen(&columns.fen, board)
    if columns.details.is_wanted:
        put_number(&columns.details, details | undo_details(undo, move, board) if is_orthodox(board) else details)


cdef void put_series(Column* column, size_t rows, int64_t first, int halvings) noexcept nogil:
    """Append numbers that count up from `first`, then halved so many times. The column must be 4 bytes wide."""
    cdef int32_t* values
    cdef size_t row
    if column.is_wanted and reserve_rows(column, column.rows + rows):
        values = <int32_t*>column.values + column.rows
        for row in range(rows):
            values[row] = (first + row) >> halvings
        column.rows += rows


cdef bint put_moves(MoveColumns* columns, Replay game, bint is_trusted) noexcept nogil:
    cdef Move move
    put_series(&columns.ply, game.plies, 1, 0)
    put_series(&columns.move_number, game.plies, half_move_of(&game.board), 1)
    for _ in range(game.plies if is_orthodox(&game.board) and columns.variant_fen_before.is_wanted else 0):
        put_null(&columns.variant_fen_before)
    for _ in range(game.plies):
        move = next_move(&game)
        if not is_trusted and unlikely(not is_legal(&game.board, move)):
            return False
        put_move(columns, &game, move)
    return True
