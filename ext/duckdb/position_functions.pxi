# The columns of the views that are a position's text, and so too long for a series.

cdef struct RowCursor:  # follows the rows of a chunk, which mostly go on through one game
    Input blobs
    Input plies
    Replay game
    size_t row  # the last that was reached
    bint is_open

cdef enum Reached:
    NO_POSITION  # an argument is NULL, or the game has no such ply
    A_POSITION
    A_DAMAGED_GAME


cdef void declare_position_functions() noexcept nogil:
    declare_function(b"_fen", b"BLOB INTEGER", b"VARCHAR", run_fen)
    declare_function(b"_fen_before", b"BLOB INTEGER", b"VARCHAR", run_fen_before)
    declare_function(b"_material", b"BLOB INTEGER", b"VARCHAR", run_material)
    declare_function(b"_stored_fen_before", b"BIGINT INTEGER VARCHAR VARCHAR BIGINT", b"VARCHAR", run_stored_fen_before)


cdef inline void open_row_cursor(RowCursor* cursor, Task* task) noexcept nogil:
    cursor.blobs, cursor.plies, cursor.is_open = input_of(task.chunk, 0), input_of(task.chunk, 1), False


cdef inline bint leads_on_to(const RowCursor* cursor, size_t row, int64_t ply) noexcept nogil:
    return cursor.is_open and is_same_value(cursor.blobs, cursor.row, row) and <int64_t>cursor.game.ply <= ply


cdef inline Reached reach_row(RowCursor* cursor, size_t row, int plies_back) noexcept nogil:
    """Play up to a row's ply, or to the one before it."""
    if not has_value(cursor.blobs, row) or not has_value(cursor.plies, row):
        return NO_POSITION
    cdef int64_t ply = <int64_t>integer_in(cursor.plies, row) - plies_back
    if not leads_on_to(cursor, row, ply) and not open_replay(&cursor.game, text_in(cursor.blobs, row)):
        return A_DAMAGED_GAME
    cursor.row, cursor.is_open = row, True
    if not 0 <= ply <= <int64_t>cursor.game.plies - plies_back:
        return NO_POSITION
    while <int64_t>cursor.game.ply < ply:
        if not play_next(&cursor.game):
            return A_DAMAGED_GAME
    return A_POSITION


cdef inline bint write_fens(Task* task, bint is_before) noexcept nogil:
    cdef RowCursor cursor
    cdef Replay ahead
    cdef Reached reached
    cdef size_t row
    open_row_cursor(&cursor, task)
    for row in range(task.rows):
        reached = reach_row(&cursor, row, is_before)
        if reached == A_DAMAGED_GAME:
            return refuse_chunk(task, damaged_moves())
        if reached == NO_POSITION:
            put_null(&task.texts)
        elif is_before and unlikely(cursor.game.match_moves.start != NULL):
            ahead = cursor.game
            next_move(&ahead)  # to pocket what the partner has sent
            put_fen(&task.texts, &ahead.board)
        else:
            put_fen(&task.texts, &cursor.game.board)
    return write_column(task.output, &task.texts)


cdef bint run_fen(Task* task) noexcept nogil:
    return write_fens(task, False)


cdef bint run_fen_before(Task* task) noexcept nogil:
    return write_fens(task, True)


cdef bint run_material(Task* task) noexcept nogil:
    """Write each material once for as long as it lasts."""
    cdef RowCursor cursor
    cdef Reached reached
    cdef uint8_t* out
    cdef uint64_t men = 0
    cdef uint64_t previous_men = 0
    cdef size_t row
    if not reserve_rows(&task.numbers, task.rows):
        return False
    cdef uint32_t* choices = <uint32_t*>task.numbers.values
    open_row_cursor(&cursor, task)
    for row in range(task.rows):
        # Along one game of chess, a capture leaves fewer men and a promotion fewer pawns.
        previous_men = men if leads_on_to(&cursor, row, integer_in(cursor.plies, row)) else 0
        reached, men = reach_row(&cursor, row, 0), 0
        if reached == A_DAMAGED_GAME:
            return refuse_chunk(task, damaged_moves())
        if reached == A_POSITION and is_orthodox(&cursor.game.board):
            men = popcount(occupied_squares(&cursor.game.board)) << 8 | popcount(cursor.game.board.by_role[PAWN])
        if reached == NO_POSITION:
            put_null(&task.texts)
        elif men == 0 or men != previous_men:
            out = begin_text(&task.texts, POSITION_TEXT_SIZE)
            if out:
                end_text(&task.texts, write_material(out, &cursor.game.board))
        choices[row] = task.texts.rows - 1
    if task.texts.rows == task.rows:
        return write_column(task.output, &task.texts)
    return write_dictionary(task.output, &task.texts, choices, task.rows)


cdef bint run_stored_fen_before(Task* task) noexcept nogil:
    """The arguments are a stored move's `game_id`, `ply`, `uci`, `fen` and `details`, in standard chess.

    The row above is usually the move before, and has the FEN. Otherwise the move is taken back.
    """
    cdef Input inputs[5]
    cdef const char* fault
    cdef bint is_whole = False
    cdef bint follows
    cdef size_t place, row
    for place in range(5):
        inputs[place] = input_of(task.chunk, place)
    for row in range(task.rows):
        follows, is_whole = is_whole, True
        for place in range(5):
            is_whole &= has_value(inputs[place], row)
        follows = follows and bigint_in(inputs[0], row) == bigint_in(inputs[0], row - 1)
        if not is_whole:
            put_null(&task.texts)
        elif follows and <int64_t>integer_in(inputs[1], row) - 1 == integer_in(inputs[1], row - 1):
            put_bytes(&task.texts, text_in(inputs[3], row - 1))
        else:
            fault = put_fen_before(
                &task.texts, text_in(inputs[2], row), text_in(inputs[3], row), bigint_in(inputs[4], row)
            )
            if fault:
                return refuse(&task.error, b"FEN", text_in(inputs[3], row), fault)
    return write_column(task.output, &task.texts)
