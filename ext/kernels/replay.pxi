# Packed games as a row a move, or a row a position. Both the stored moves and the views come from here.

cdef struct MoveColumns:
    Column ply
    Column move_number
    Column color
    Column san  # this and the next are words, for `as_dictionary`
    Column uci
    Column captured
    Column is_en_passant
    Column fen_before
    Column fen
    Column details
    # These are NULL for standard chess.
    Column variant_fen_before
    Column wins_without_check
    Column match_ply

cdef struct ReadingColumns:
    Column clock_before
    Column clock
    Column elapsed
    Column eval_cp_before
    Column eval_cp
    Column eval_mate_before
    Column eval_mate
    Column eval_depth

cdef struct PositionColumns:
    Column position_fen
    Column material

cdef struct ReplayColumns:
    MoveColumns moves
    ReadingColumns readings
    PositionColumns positions

cdef enum:
    USUAL_FEN_SIZE = 64

cdef const char* BAD_READINGS = b"the blob is not packed clocks and evaluations, or is damaged"


cdef void declare_replay(ReplayColumns* columns) noexcept nogil:
    declare_number(&columns.moves.ply, b"ply", 4)
    declare_number(&columns.moves.move_number, b"move_number", 4)
    declare_label(&columns.moves.color, b"color", b"white black")
    declare_number(&columns.moves.san, b"san", 8)
    declare_number(&columns.moves.uci, b"uci", 8)
    declare_label(&columns.moves.captured, b"captured", b"P N B R Q K")
    declare_boolean(&columns.moves.is_en_passant, b"is_en_passant")
    declare_text(&columns.moves.fen_before, b"fen_before")
    declare_text(&columns.moves.fen, b"fen")
    declare_number(&columns.moves.details, b"details", 8)
    declare_text(&columns.moves.variant_fen_before, b"variant_fen_before")
    declare_boolean(&columns.moves.wins_without_check, b"wins_without_check")
    declare_number(&columns.moves.match_ply, b"match_ply", 4)
    declare_number(&columns.readings.clock_before, b"clock_before", 8)
    declare_number(&columns.readings.clock, b"clock", 8)
    declare_number(&columns.readings.elapsed, b"elapsed", 8)
    declare_number(&columns.readings.eval_cp_before, b"eval_cp_before", 4)
    declare_number(&columns.readings.eval_cp, b"eval_cp", 4)
    declare_number(&columns.readings.eval_mate_before, b"eval_mate_before", 4)
    declare_number(&columns.readings.eval_mate, b"eval_mate", 4)
    declare_number(&columns.readings.eval_depth, b"eval_depth", 4)
    declare_text(&columns.positions.position_fen, b"position_fen")
    declare_text(&columns.positions.material, b"material")


cdef inline void put_fen(Column* column, const Board* board) noexcept nogil:
    cdef uint8_t* out = begin_text(column, POSITION_TEXT_SIZE)
    if out:
        end_text(column, write_fen(out, board))


cdef inline void put_move_facts(MoveColumns* columns, const PackedGame* game, Move move) noexcept nogil:
    """Those that only the views ask for, before the move is played."""
    cdef Role captured = captured_by(&game.board, move)
    if columns.color.is_wanted:
        put_number(&columns.color, game.board.turn)
    if columns.captured.is_wanted:
        put_optional(&columns.captured, captured - PAWN, captured != NO_ROLE)
    if columns.is_en_passant.is_wanted:
        put_number(&columns.is_en_passant, kind_of(move) == EN_PASSANT)
    if columns.fen_before.is_wanted:
        put_fen(&columns.fen_before, &game.board)
    if columns.match_ply.is_wanted:
        put_optional(&columns.match_ply, game.match_ply, game.match_ply != 0)


cdef uint64_t put_variant_facts(MoveColumns* columns, const PackedGame* game, Move move) noexcept nogil:
    """Before the move is played. Returns those that are details."""
    cdef Board after
    cdef uint64_t wins = False
    if columns.variant_fen_before.is_wanted:
        put_fen(&columns.variant_fen_before, &game.board)
    if columns.wins_without_check.is_wanted or columns.details.is_wanted:
        after = game.board
        play_unchecked(&after, move)
        wins = is_won_by_rule(&after) and not is_in_check(&after, after.turn)
    if columns.wins_without_check.is_wanted:
        put_number(&columns.wins_without_check, wins)
    return wins << WIN_DETAIL | (game.match_ply != 0) << IN_MATCH_DETAIL | game.match_ply << MATCH_PLY_DETAIL


cdef inline void put_move(MoveColumns* columns, PackedGame* game, Move move) noexcept nogil:
    """Also plays the move."""
    cdef Board* board = &game.board
    cdef uint64_t details = details_before(board, move)
    cdef Undo undo = undo_before(board)
    if not is_orthodox(board):
        details |= put_variant_facts(columns, game, move)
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
    """Numbers that count up from `first`, then halved so many times. The column must be 4 bytes wide."""
    cdef int32_t* values
    cdef size_t row
    if column.is_wanted and reserve_rows(column, column.rows + rows):
        values = <int32_t*>column.values + column.rows
        for row in range(rows):
            values[row] = (first + row) >> halvings
        column.rows += rows


cdef bint put_moves(MoveColumns* columns, PackedGame game, bint is_trusted) noexcept nogil:
    cdef bint wants_facts = (
        columns.color.is_wanted or columns.captured.is_wanted or columns.is_en_passant.is_wanted
        or columns.fen_before.is_wanted or columns.match_ply.is_wanted
    )
    cdef Move move
    put_series(&columns.ply, game.plies, 1, 0)
    put_series(&columns.move_number, game.plies, half_move_of(&game.board), 1)
    for _ in range(game.plies if is_orthodox(&game.board) and columns.variant_fen_before.is_wanted else 0):
        put_null(&columns.variant_fen_before)
    for _ in range(game.plies if is_orthodox(&game.board) and columns.wins_without_check.is_wanted else 0):
        put_null(&columns.wins_without_check)
    for _ in range(game.plies):
        move = next_move(&game)
        if not is_trusted and unlikely(not is_legal(&game.board, move)):
            return False
        if wants_facts:
            put_move_facts(columns, &game, move)
        put_move(columns, &game, move)
    return True


cdef bint put_positions(PositionColumns* columns, PackedGame game) noexcept nogil:
    cdef size_t ply
    cdef uint8_t* out
    for ply in range(game.plies + 1):
        if ply and not play(&game.board, next_move(&game)):
            return False
        if columns.position_fen.is_wanted:
            put_fen(&columns.position_fen, &game.board)
        out = begin_text(&columns.material, POSITION_TEXT_SIZE) if columns.material.is_wanted else NULL
        if out:
            end_text(&columns.material, write_material(out, &game.board))
    return True


cdef inline void put_seconds(Column* column, int64_t millis) noexcept nogil:
    cdef double seconds = millis / 1000.0
    if column.is_wanted:
        put_optional(column, load64(&seconds), millis != MISSING)


cdef inline void put_evaluation(Column* centipawns, Column* mate, int32_t reading) noexcept nogil:
    if centipawns.is_wanted:
        put_optional(centipawns, reading >> 1, (reading != MISSING) & ~reading & 1)
    if mate.is_wanted:
        put_optional(mate, reading >> 1, (reading != MISSING) & reading & 1)


cdef void put_move_readings(ReadingColumns* columns, const Readings* readings, size_t plies) noexcept nogil:
    cdef size_t ply
    cdef int32_t depth
    for ply in range(1, plies + 1):
        put_seconds(&columns.clock_before, reading_at(readings, CLOCK_SERIES, ply - 2))
        put_seconds(&columns.clock, reading_at(readings, CLOCK_SERIES, ply))
        put_seconds(&columns.elapsed, elapsed_at(readings, ply))
        put_evaluation(&columns.eval_cp_before, &columns.eval_mate_before, reading_at(readings, EVAL_SERIES, ply - 1))
        put_evaluation(&columns.eval_cp, &columns.eval_mate, reading_at(readings, EVAL_SERIES, ply))
        if columns.eval_depth.is_wanted:
            depth = reading_at(readings, DEPTH_SERIES, ply)
            put_optional(&columns.eval_depth, depth, depth != MISSING)


cdef bint reserve_wanted(Table table, size_t rows) noexcept nogil:
    """Make room at once, and say whether any column is wanted."""
    cdef bint any_wanted = False
    cdef size_t index
    for index in range(table.count):
        if table.columns[index].is_wanted:
            any_wanted = True
            reserve_rows(&table.columns[index], rows)
    return any_wanted


cdef const char* replay_games(
    ReplayColumns* columns, Column* sizes, const Strings* games, const Strings* blobs, Readings* readings,
    bint is_trusted,
) noexcept nogil:
    """Returns what is wrong with a blob, or NULL."""
    cdef size_t most_rows = games.rows
    cdef size_t row
    cdef PackedGame game
    for row in range(games.rows):
        most_rows += 2 * size_of(string_at(games, row)) // 3
    cdef bint wants_moves = reserve_wanted(as_table(&columns.moves, sizeof(MoveColumns)), most_rows)
    cdef bint wants_readings = reserve_wanted(as_table(&columns.readings, sizeof(ReadingColumns)), most_rows)
    cdef bint wants_positions = reserve_wanted(as_table(&columns.positions, sizeof(PositionColumns)), most_rows)
    if columns.moves.fen.is_wanted:
        reserve_text(&columns.moves.fen, most_rows * USUAL_FEN_SIZE)  # growing would copy it
    for row in range(games.rows):
        if not is_present(games, row):
            put_number(sizes, 0)
            continue
        if not unpack(&game, string_at(games, row)):
            return BAD_MOVES
        put_number(sizes, game.plies + wants_positions)
        if wants_moves and not put_moves(&columns.moves, game, is_trusted):
            return BAD_MOVES
        if wants_positions and not put_positions(&columns.positions, game):
            return BAD_MOVES
        if wants_readings:
            clear_readings(readings)
            if blobs and is_present(blobs, row) and not unpack_readings(readings, string_at(blobs, row)):
                return BAD_READINGS
            put_move_readings(&columns.readings, readings, game.plies)
    return NULL


def replay(BorrowedStrings packed_moves not None, BorrowedStrings packed_readings, names, *, bint trusted=False):
    cdef ReplayColumns columns
    cdef Table table = as_table(&columns, sizeof(ReplayColumns))
    cdef Column sizes
    cdef const Strings* blobs = NULL if packed_readings is None else &packed_readings.view
    cdef const char* fault
    if blobs and blobs.rows != packed_moves.view.rows:
        raise ValueError("the arrays differ in length")
    declare_replay(&columns)
    declare_number(&sizes, b"sizes", 8)
    want_only(table, names)
    cdef Readings* readings = <Readings*>malloc(sizeof(Readings))
    if readings == NULL:
        raise MemoryError()
    try:
        with nogil:
            fault = replay_games(&columns, &sizes, &packed_moves.view, blobs, readings, trusted)
        if fault:
            raise ValueError(fault.decode())
        return export_column(&sizes), export_table(table)
    finally:
        free(readings)
        release(&sizes)
        release_table(table)


def are_orthodox(BorrowedStrings packed_moves not None):
    cdef Span blob
    cdef size_t row
    for row in range(packed_moves.view.rows):
        blob = string_at(&packed_moves.view, row)
        if size_of(blob) >= PACKED_HEADER_SIZE and blob.start[1] & VARIANT_BITS > CHESS960:
            return False
    return True
