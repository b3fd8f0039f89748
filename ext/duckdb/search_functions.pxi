# The functions behind `games_at` and `game_openings`.

cdef struct PositionArgument:
    Span fen  # the texts that it was made from
    Span variant
    WantedPosition wanted


cdef void declare_search_functions() noexcept nogil:
    declare_function(b"_arrivals", b"VARCHAR VARCHAR VARCHAR INTEGER VARCHAR[]", b"BIGINT[]", run_arrivals)
    declare_function(b"_first_arrival", b"VARCHAR VARCHAR BLOB", b"BIGINT", run_first_arrival)
    declare_function(b"_opening", b"BLOB VARCHAR", b"BIGINT", run_opening)


cdef bint read_position_argument(Task* task, PositionArgument* position, Span fen, Span variant_name) noexcept nogil:
    cdef Board board
    if position.fen.start and same_text(fen, position.fen) and same_text(variant_name, position.variant):
        return True
    cdef int variant = variant_named(variant_name) if size_of(variant_name) else <int>SHOWN_VARIANT
    if variant == UNKNOWN_VARIANT:
        return refuse(&task.error, b"variant", variant_name, b"its rules are not known")
    cdef ParsedFen parsed = parse_fen(&board, fen, variant)
    if parsed.fault:
        return refuse(&task.error, b"FEN", fen, parsed.fault)
    position[0] = PositionArgument(fen, variant_name, wanted_position(&board, parsed))
    return True


cdef bint run_first_arrival(Task* task) noexcept nogil:
    """For a FEN, a variant and packed moves, give the first ply at which the game has the position."""
    cdef Input fens = input_of(task.chunk, 0)
    cdef Input variants = input_of(task.chunk, 1)
    cdef Input games = input_of(task.chunk, 2)
    cdef PositionArgument position
    cdef Move following
    cdef size_t row
    cdef int ply
    position.fen.start = NULL
    for row in range(task.rows):
        ply = NOT_FOUND
        if has_value(fens, row) and has_value(variants, row) and has_value(games, row):
            if not read_position_argument(task, &position, text_in(fens, row), text_in(variants, row)):
                return False
            ply = first_arrival(text_in(games, row), &position.wanted, &following)
        if ply == DAMAGED:
            return refuse_chunk(task, damaged_moves())
        put_optional(&task.numbers, ply, ply >= 0)
    return write_column(task.output, &task.numbers)


cdef bint run_arrivals(Task* task) noexcept nogil:
    """List what `put_file_arrivals` finds, or with no files, only check the FEN.

    The arguments are a FEN, a variant, a run's path, the first of its parts to search, and those parts' files of games.
    """
    cdef Input fens = input_of(task.chunk, 0)
    cdef Input variants = input_of(task.chunk, 1)
    cdef Input paths = input_of(task.chunk, 2)
    cdef Input first_parts = input_of(task.chunk, 3)
    cdef Input file_lists = input_of(task.chunk, 4)
    cdef SqlList* lists = <SqlList*>duckdb.vector_get_data(task.output)
    cdef PositionArgument position
    cdef IndexFiles files
    cdef SqlList games_files
    cdef size_t row
    position.fen.start = NULL
    for row in range(task.rows):
        lists[row] = SqlList(task.numbers.rows, 0)
        if not (has_value(fens, row) and has_value(variants, row)):
            continue
        if not read_position_argument(task, &position, text_in(fens, row), text_in(variants, row)):
            return False
        if not (has_value(paths, row) and has_value(first_parts, row) and has_value(file_lists, row)):
            continue
        games_files = (<const SqlList*>file_lists.values)[row]
        if games_files.size == 0:
            continue
        memset(&files, 0, sizeof(IndexFiles))
        files.task, files.games_paths, files.first_path = task, elements_of(task.chunk, 4), games_files.offset
        files.first_part, files.open_part = <uint32_t>integer_in(first_parts, row), THE_RUN
        if not put_file_arrivals(&files, text_in(paths, row), games_files.size, &position.wanted):
            return False
        lists[row].size = task.numbers.rows - lists[row].offset
    return write_column(list_elements(task.output, task.numbers.rows), &task.numbers)


cdef bint load_openings(Task* task, Openings* openings, Span fens) noexcept nogil:
    """Fill the table from a FEN a line, unless it has these already."""
    cdef Board board
    cdef Span fen
    cdef const char* fault
    if openings.count and same_text(fens, span(task.remembered.text, task.remembered.text + task.remembered.text_size)):
        return True
    memset(openings.slots, 0, sizeof(openings.slots))
    openings.count = task.remembered.text_size = 0
    cdef Span rest = fens
    while size_of(rest):
        fen = take_line(&rest)
        fault = parse_fen(&board, fen, SHOWN_VARIANT).fault
        if fault or openings.count == MAX_OPENINGS:
            return refuse(&task.error, b"FEN", fen, fault if fault else <const char*>b"there are too many openings")
        add_opening(openings, &board)
    put_record(&task.remembered, fens.start, size_of(fens))
    return True


cdef bint run_opening(Task* task) noexcept nogil:
    """For packed moves and the FENs of the named positions, give what `deepest_opening` finds."""
    cdef Input games = input_of(task.chunk, 0)
    cdef Input tables = input_of(task.chunk, 1)
    cdef Openings* openings = <Openings*>task_memory(task, sizeof(Openings))
    cdef size_t loaded_to = 0
    cdef int64_t found
    cdef size_t row
    if openings == NULL:
        return False
    for row in range(task.rows):
        found = NOT_FOUND
        if has_value(games, row) and has_value(tables, row):
            if row >= loaded_to:
                if not load_openings(task, openings, text_in(tables, row)):
                    return False
                loaded_to = end_of_copies(tables, row, task.rows)
            found = deepest_opening(openings, text_in(games, row))
        if found == DAMAGED:
            return refuse_chunk(task, damaged_moves())
        put_optional(&task.numbers, found, found >= 0)
    return write_column(task.output, &task.numbers)
