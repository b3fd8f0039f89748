# Packed games as rows of the stored table `moves`.

cdef struct ReplayColumns:
    MoveColumns moves
    ReadingColumns readings

cdef enum:
    USUAL_FEN_SIZE = 64


cdef void declare_replay(ReplayColumns* columns) noexcept nogil:
    declare_moves(&columns.moves)
    declare_readings(&columns.readings)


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
    """Fill the wanted columns for every game. Return what is wrong with a blob, or NULL."""
    cdef size_t max_rows = games.rows
    cdef size_t row
    cdef Replay game
    for row in range(games.rows):
        max_rows += 2 * size_of(string_at(games, row)) // 3
    cdef bint wants_moves = reserve_wanted(as_table(&columns.moves, sizeof(MoveColumns)), max_rows)
    cdef bint wants_readings = reserve_wanted(as_table(&columns.readings, sizeof(ReadingColumns)), max_rows)
    if columns.moves.fen.is_wanted:
        reserve_text(&columns.moves.fen, max_rows * USUAL_FEN_SIZE)  # growing would copy it
    for row in range(games.rows):
        if not is_present(games, row):
            put_number(sizes, 0)
            continue
        if not open_replay(&game, string_at(games, row)):
            return damaged_moves()
        put_number(sizes, game.plies)
        if wants_moves and not put_moves(&columns.moves, game, is_trusted):
            return damaged_moves()
        if wants_readings:
            clear_readings(readings)
            if blobs and is_present(blobs, row) and not unpack_readings(readings, string_at(blobs, row)):
                return damaged_readings()
            put_move_readings(&columns.readings, readings, game.plies)
    return NULL
