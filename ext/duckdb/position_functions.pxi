# The columns of the views that are a position's text, and so too long for a series.

cdef enum PositionText:
    FEN_AFTER
    FEN_BEFORE
    MATERIAL_TEXT

cdef struct GameCursor:  # follows a game's rows, which mostly come in order
    Span blob
    Replay game
    Move moves[MAX_PLIES]


cdef void declare_position_functions() noexcept nogil:
    declare_function(b"_fen", b"BLOB INTEGER", b"VARCHAR", run_fen)
    declare_function(b"_fen_before", b"BLOB INTEGER", b"VARCHAR", run_fen_before)
    declare_function(b"_material", b"BLOB INTEGER", b"VARCHAR", run_material)
    declare_function(b"_stored_fen_before", b"BIGINT INTEGER VARCHAR VARCHAR BIGINT", b"VARCHAR", run_stored_fen_before)


cdef inline bint reach_ply(GameCursor* cursor, size_t ply) noexcept nogil:
    """Replay up to a ply whose moves have been read, and tell whether they are sound."""
    cdef Replay* game = &cursor.game
    if likely(ply == game.ply + 1):
        game.ply = ply
        return play_if_undamaged(game, cursor.moves[ply - 1])
    if ply < game.ply:
        open_replay(game, cursor.blob)
    while game.ply < ply:
        game.ply += 1
        if not play_if_undamaged(game, cursor.moves[game.ply - 1]):
            return False
    return True


cdef void put_fen_before_move(Column* texts, Replay game) noexcept nogil:
    next_move(&game)  # to pocket what the partner has sent
    put_fen(texts, &game.board)


cdef inline uint64_t count_men(const Board* board) noexcept nogil:
    """Return a number that is not 0, and that changes along a game of chess just when the material does."""
    return popcount(occupied_squares(board)) << 8 | popcount(board.by_role[PAWN])


cdef inline bint put_game_texts(
    Task* task, GameCursor* cursor, Input plies, size_t first, size_t end, PositionText kind
) noexcept nogil:
    """Add the texts for a game's rows. A material is added once, and `task.numbers` says which text each row has."""
    cdef const Board* board = &cursor.game.board
    cdef Column* texts = &task.texts
    cdef uint32_t* choices = <uint32_t*>task.numbers.values
    cdef size_t is_before = kind == FEN_BEFORE
    cdef size_t game_plies = cursor.game.plies
    cdef uint64_t men = 0
    cdef size_t row, ply
    for row in range(first, end):
        ply = <uint32_t>(<uint32_t>integer_in(plies, row) - is_before)
        if unlikely(ply + is_before > game_plies) or unlikely(not has_value(plies, row)):
            put_null(texts)
            men = 0
        elif not reach_ply(cursor, ply):
            return False
        elif kind == MATERIAL_TEXT:
            if men != count_men(board) or not is_orthodox(board):
                end_text(texts, write_material(texts.text + texts.text_size, board))
                men = count_men(board)
        elif is_before and unlikely(cursor.game.match_moves.start != NULL):
            put_fen_before_move(texts, cursor.game)
        else:
            end_text(texts, write_fen(texts.text + texts.text_size, board))
        if kind == MATERIAL_TEXT:
            choices[row] = texts.rows - 1
    return True


cdef bint put_each_fen(Column* texts, GameCursor* cursor, size_t first_ply, size_t last_ply) noexcept nogil:
    """Do the same, faster, for the usual rows: the FENs at each of some plies that the game has."""
    cdef uint8_t* text = texts.text
    cdef uint8_t* out = text + texts.text_size
    cdef int64_t* end = <int64_t*>texts.values + texts.rows
    cdef const Move* move = &cursor.moves[first_ply]
    if not reach_ply(cursor, first_ply):
        return False
    while move < &cursor.moves[last_ply]:
        out = write_fen(out, &cursor.game.board)
        end += 1
        end[0] = out - text
        if not play_if_undamaged(&cursor.game, move[0]):
            return False
        move += 1
    texts.rows, texts.text_size = texts.rows + last_ply - first_ply, out - text
    put_fen(texts, &cursor.game.board)
    return True


cdef inline bint put_position_texts(Task* task, PositionText kind) noexcept nogil:
    cdef Input blobs = input_of(task.chunk, 0)
    cdef Input plies = input_of(task.chunk, 1)
    cdef GameCursor cursor
    cdef GameRows rows = GameRows(0, 0, False)
    cdef int32_t is_before = kind == FEN_BEFORE
    cdef int32_t first_ply
    cdef bint is_usual, is_sound
    cdef size_t first
    if not reserve_rows(&task.numbers, task.rows) or not reserve_rows(&task.texts, task.rows):
        return False
    if not reserve_text(&task.texts, task.rows * POSITION_TEXT_SIZE + 1):
        return False
    while rows.end < task.rows:
        first = rows.end
        if not has_value(blobs, first):
            (<uint32_t*>task.numbers.values)[first] = task.texts.rows
            put_null(&task.texts)
            rows.end += 1
            continue
        rows, cursor.blob = rows_of_game(blobs, plies, first, task.rows), text_in(blobs, first)
        if not open_replay(&cursor.game, cursor.blob) or cursor.game.plies > MAX_PLIES:
            return refuse_chunk(task, damaged_moves())
        read_codes(cursor.moves, cursor.game.codes, min(rows.last_ply, cursor.game.plies))
        first_ply = integer_in(plies, first)
        is_usual = (
            kind != MATERIAL_TEXT and rows.is_unbroken and not plies.validity and not cursor.game.match_moves.start
            and is_before <= first_ply <= integer_in(plies, rows.end - 1) <= <int32_t>cursor.game.plies
        )
        if is_usual:
            is_sound = put_each_fen(&task.texts, &cursor, first_ply - is_before, rows.last_ply - is_before)
        else:
            is_sound = put_game_texts(task, &cursor, plies, first, rows.end, kind)
        if not is_sound:
            return refuse_chunk(task, damaged_moves())
    return True


cdef bint run_fen(Task* task) noexcept nogil:
    return put_position_texts(task, FEN_AFTER) and write_column(task.output, &task.texts)


cdef bint run_fen_before(Task* task) noexcept nogil:
    return put_position_texts(task, FEN_BEFORE) and write_column(task.output, &task.texts)


cdef bint run_material(Task* task) noexcept nogil:
    if not put_position_texts(task, MATERIAL_TEXT):
        return False
    if task.texts.rows == task.rows:
        return write_column(task.output, &task.texts)
    cdef Handle dictionary = create_dictionary()
    cdef bint is_written = write_column(dictionary_texts(dictionary), &task.texts)
    use_dictionary(task.output, dictionary, task.texts.rows, <const uint32_t*>task.numbers.values, task.rows)
    return is_written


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
