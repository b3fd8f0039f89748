# The functions behind `games_at` and `game_openings`.

cdef struct WantedPosition:
    Span fen  # the arguments that it was made from
    Span variant
    bint needs_replay


cdef void declare_search_functions() noexcept nogil:
    declare_function(b"_arrivals", b"VARCHAR VARCHAR VARCHAR", b"BIGINT[]", run_arrivals)
    declare_function(b"_first_arrival", b"VARCHAR VARCHAR BLOB", b"BIGINT", run_first_arrival)
    declare_function(b"_needs_replay", b"VARCHAR VARCHAR", b"BIGINT", run_needs_replay)
    declare_function(b"_opening", b"BLOB VARCHAR", b"BIGINT", run_opening)


cdef bint read_wanted_position(Task* task, WantedPosition* wanted, Span fen, Span variant_name) noexcept nogil:
    """Leave a FEN's keys in `task.remembered`. One with fields left off has several."""
    cdef Board board
    cdef uint64_t key
    cdef size_t index
    if wanted.fen.start and same_text(fen, wanted.fen) and same_text(variant_name, wanted.variant):
        return True
    cdef int variant = variant_named(variant_name) if size_of(variant_name) else <int>SHOWN_VARIANT
    if variant == UNKNOWN_VARIANT:
        return refuse(&task.error, b"variant", variant_name, b"its rules are not known")
    cdef ParsedFen parsed = parse_fen(&board, fen, variant)
    if parsed.fault:
        return refuse(&task.error, b"FEN", fen, parsed.fault)
    wanted[0] = WantedPosition(fen, variant_name, omits_pockets_or_checks(&board, parsed))
    task.other_texts.text_size = task.remembered.text_size = 0
    if parsed.fields < 4:
        put_completions(&task.other_texts, board, parsed.fields == 3)
    else:
        put_record(&task.other_texts, &board, sizeof(Board))
    for index in range(task.other_texts.text_size // sizeof(Board)):
        board = (<const Board*>task.other_texts.text)[index]
        key = pocketless_key(&board) if wanted.needs_replay else search_key(&board)
        put_record(&task.remembered, &key, sizeof(key))
    return not (task.other_texts.out_of_memory or task.remembered.out_of_memory)


cdef bint run_needs_replay(Task* task) noexcept nogil:
    """Give 1 for a FEN and a variant that the index cannot find, and 0 for the others."""
    cdef Input fens = input_of(task.chunk, 0)
    cdef Input variants = input_of(task.chunk, 1)
    cdef WantedPosition wanted
    cdef size_t row
    wanted.fen.start = NULL
    for row in range(task.rows):
        if not has_value(fens, row) or not has_value(variants, row):
            put_null(&task.numbers)
        elif read_wanted_position(task, &wanted, text_in(fens, row), text_in(variants, row)):
            put_number(&task.numbers, wanted.needs_replay)
        else:
            return False
    return write_column(task.output, &task.numbers)


cdef bint run_first_arrival(Task* task) noexcept nogil:
    """For a FEN, a variant and packed moves, give the first ply at which the game has the position."""
    cdef Input fens = input_of(task.chunk, 0)
    cdef Input variants = input_of(task.chunk, 1)
    cdef Input games = input_of(task.chunk, 2)
    cdef WantedPosition wanted
    cdef Move following
    cdef size_t row
    cdef int ply
    wanted.fen.start = NULL
    for row in range(task.rows):
        ply = NOT_FOUND
        if has_value(fens, row) and has_value(variants, row) and has_value(games, row):
            if not read_wanted_position(task, &wanted, text_in(fens, row), text_in(variants, row)):
                return False
            ply = first_arrival(
                text_in(games, row), <const int64_t*>task.remembered.text, task.remembered.text_size // 8, &following
            )
        if ply == DAMAGED:
            return refuse_chunk(task, damaged_moves())
        put_optional(&task.numbers, ply, ply >= 0)
    return write_column(task.output, &task.numbers)


cdef int compare_numbers(const void* left, const void* right) noexcept nogil:
    return (load64(left) > load64(right)) - (load64(left) < load64(right))


cdef void keep_first_arrivals(Column* arrivals, size_t start) noexcept nogil:
    """Sort the rows from `start` on, and keep each game's first."""
    cdef uint64_t* numbers = <uint64_t*>arrivals.values
    cdef size_t kept = start + 1
    cdef size_t row
    if arrivals.rows <= kept:
        return
    qsort(numbers + start, arrivals.rows - start, sizeof(uint64_t), compare_numbers)
    for row in range(start + 1, arrivals.rows):
        numbers[kept] = numbers[row]
        kept += numbers[kept] >> 16 != numbers[kept - 1] >> 16
    arrivals.rows = kept


cdef bint look_up_rows(Task* task, OpenRun* index) noexcept nogil:
    cdef Input fens = input_of(task.chunk, 0)
    cdef Input variants = input_of(task.chunk, 1)
    cdef Input paths = input_of(task.chunk, 2)
    cdef SqlList* lists = <SqlList*>duckdb.vector_get_data(task.output)
    cdef WantedPosition wanted
    cdef size_t row, start, key
    wanted.fen.start = NULL
    for row in range(task.rows):
        start = task.numbers.rows
        lists[row] = SqlList(start, 0)
        if not (has_value(fens, row) and has_value(variants, row) and has_value(paths, row)):
            continue
        if not read_wanted_position(task, &wanted, text_in(fens, row), text_in(variants, row)):
            return False
        if wanted.needs_replay or not size_of(text_in(paths, row)):
            continue
        if not open_index_run(task, index, text_in(paths, row)):
            return False
        for key in range(task.remembered.text_size // 8):
            if not put_file_arrivals(&task.numbers, &index.run, load64(task.remembered.text + 8 * key)):
                return refuse_run(task, index.path, damaged_block())
        if task.remembered.text_size > 8:
            keep_first_arrivals(&task.numbers, start)
        lists[row].size = task.numbers.rows - start
    return True


cdef bint run_arrivals(Task* task) noexcept nogil:
    """For a FEN, a variant and a run's path, list what `put_file_arrivals` finds. With no path, only check the FEN."""
    cdef OpenRun index
    index.file = NULL
    cdef bint is_done = look_up_rows(task, &index)
    duckdb.destroy_file_handle(&index.file)
    return is_done and write_column(list_elements(task.output, task.numbers.rows), &task.numbers)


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
