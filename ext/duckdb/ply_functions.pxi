# The functions from which the views make a row a ply.
#
# `unnest(_plies(first, last))` makes the rows, and `_san(packed_moves, ply)` and its like each make one column. So
# DuckDB leaves out the columns that are not used, and filters on `game_id` and `ply` before any move is played.

cdef struct GameRows:  # neighbouring rows of one game
    size_t end
    size_t last_ply
    bint is_unbroken  # each has the ply after that of the one before

cdef struct Labels:
    size_t count
    SqlText texts[65]  # by a LABEL_BYTE

cdef Labels PLY_LABELS[PLY_COLUMN_COUNT]


cdef void declare_ply_functions() noexcept nogil:
    cdef char name[MAX_DECLARATION_SIZE]
    cdef const char* types[6]
    cdef const PlyColumn* column
    cdef size_t index
    types[:] = [b"VARCHAR", b"BOOLEAN", b"VARCHAR", b"INTEGER", b"DOUBLE", b"VARCHAR[]"]  # by PlyType
    declare_function(b"_plies", b"INTEGER INTEGER", b"INTEGER[]", run_plies)
    for index in range(PLY_COLUMN_COUNT):
        column = &PLY_COLUMNS[index]
        snprintf(name, sizeof(name), b"_%s", column.name)
        declare_function(name, b"BLOB INTEGER", types[<int>column.type], run_ply_column).subject = column
        if column.labels:
            set_labels(&PLY_LABELS[index], span_of(column.labels))


cdef void set_labels(Labels* labels, Span words) noexcept nogil:
    cdef Span word
    labels.count = 1  # the first is NULL
    while size_of(words):
        word = take_until(&words, c' ')
        labels.texts[labels.count].size = size_of(word)
        write_span(<uint8_t*>&labels.texts[labels.count] + 4, word)
        labels.count += 1


cdef bint run_plies(Task* task) noexcept nogil:
    """List the numbers from the first argument to the second. All the lists are parts of one."""
    cdef Input firsts = input_of(task.chunk, 0)
    cdef Input lasts = input_of(task.chunk, 1)
    cdef SqlList* lists = <SqlList*>duckdb.vector_get_data(task.output)
    cdef int32_t highest = 0
    cdef int32_t first, last, ply
    cdef size_t row
    for row in range(task.rows):
        lists[row] = SqlList(0, 0)
        if has_value(firsts, row) and has_value(lasts, row):
            first, last = integer_in(firsts, row), integer_in(lasts, row)
            if not (0 <= first <= 1 and 0 <= last <= MAX_PLIES):
                return refuse_chunk(task, b"a game's number of plies is damaged")
            lists[row] = SqlList(first, last + 1 - first)
            highest = max(highest, last)
    cdef int32_t* plies = <int32_t*>duckdb.vector_get_data(list_elements(task.output, highest + 1))
    for ply in range(highest + 1):
        plies[ply] = ply
    return True


cdef inline GameRows rows_of_game(Input blobs, Input plies, size_t first, size_t rows) noexcept nogil:
    """Find the rows, from one that has a blob, which have the same."""
    cdef size_t end = end_of_copies(blobs, first, rows)
    cdef uint32_t offset = <uint32_t>integer_in(plies, first) - <uint32_t>first
    cdef uint32_t gaps = 0
    cdef int32_t last_ply = 0
    cdef size_t row
    for row in range(first, end):
        last_ply = max(last_ply, integer_in(plies, row))
        gaps |= <uint32_t>integer_in(plies, row) - <uint32_t>row ^ offset
    return GameRows(end, min(last_ply, <int32_t>MAX_PLIES), gaps == 0)


cdef bint gather_words(Task* task, const PlyColumn* column, uint64_t* words) noexcept nogil:
    """Give each row the word of its ply, or 0."""
    cdef Input blobs = input_of(task.chunk, 0)
    cdef Input plies = input_of(task.chunk, 1)
    cdef SeriesCache* cache = <SeriesCache*>thread_memory()
    cdef const CachedSeries* series
    cdef const uint64_t* of_plies
    cdef GameRows game = GameRows(0, 0, False)
    cdef size_t first, row, count
    cdef uint32_t index
    while game.end < task.rows:
        first = game.end
        if not has_value(blobs, first):
            words[first] = 0
            game.end += 1
            continue
        if column.of_readings and task_memory(task, sizeof(Readings)) == NULL:
            return False
        game = rows_of_game(blobs, plies, first, task.rows)
        series = series_of(cache, column, text_in(blobs, first), game.last_ply, <Readings*>task.memory)
        if series == NULL:
            return refuse_chunk(task, damaged_moves() if column.of_move else damaged_readings())
        of_plies, count = &cache.words[series.start], series.plies
        index = <uint32_t>integer_in(plies, first) - 1
        if game.is_unbroken and index + (game.end - first) <= count:
            memcpy(words + first, of_plies + index, (game.end - first) * sizeof(uint64_t))
            continue
        for row in range(first, game.end):
            index = <uint32_t>integer_in(plies, row) - 1
            words[row] = of_plies[index] if likely(index < count) else 0
    for row in range(task.rows if plies.validity else 0):
        words[row] *= has_value(plies, row)
    return True


cdef void write_labels(Task* task, const PlyColumn* column, const uint64_t* words) noexcept nogil:
    cdef const Labels* labels = &PLY_LABELS[column - PLY_COLUMNS]
    cdef Handle selection = duckdb.create_selection_vector(task.rows)
    cdef uint32_t* choices = duckdb.selection_vector_get_data_ptr(selection)
    cdef size_t shift = 8 * column.byte
    cdef size_t row
    if task.dictionary == NULL:
        task.dictionary = create_dictionary()
        memcpy(duckdb.vector_get_data(dictionary_texts(task.dictionary)), labels.texts, labels.count * sizeof(SqlText))
        set_null(writable_validity(dictionary_texts(task.dictionary)), 0, True)
    for row in range(task.rows):
        choices[row] = words[row] >> shift & 0xFF
    choose_from(task.output, task.dictionary, selection, labels.count, task.rows)


cdef void write_motif_lists(Handle vector, const uint64_t* words, size_t rows) noexcept nogil:
    cdef SqlList* lists = <SqlList*>duckdb.vector_get_data(vector)
    cdef size_t count = 0
    cdef size_t row, element
    cdef uint64_t motifs
    cdef Span name
    for row in range(rows):
        lists[row] = SqlList(count, popcount(number_in(words[row])))
        count += lists[row].size
    cdef Handle names = list_elements(vector, count)
    for row in range(rows):
        motifs = number_in(words[row])
        for element in range(lists[row].offset, lists[row].offset + lists[row].size):
            name = span_of(MOTIF_TABLE[pop_square(&motifs)].name)
            duckdb.unsafe_vector_assign_string_element_len(names, element, name.start, size_of(name))
    mark_nulls(vector, words, rows)


cdef bint run_ply_column(Task* task) noexcept nogil:
    cdef const PlyColumn* column = <const PlyColumn*>task.declaration.subject
    cdef void* values = duckdb.vector_get_data(task.output)
    cdef size_t shift = 8 * column.byte
    cdef size_t rows = task.rows
    cdef size_t row
    if not reserve_rows(&task.numbers, 2 * rows) or not gather_words(task, column, <uint64_t*>task.numbers.values):
        return False
    cdef uint64_t* words = <uint64_t*>task.numbers.values
    if column.type == BOOLEAN_BYTE:
        for row in range(rows):
            (<uint8_t*>values)[row] = words[row] >> shift
    elif column.type == LABEL_BYTE:
        write_labels(task, column, words)
    elif column.type == TEXT_WORD:
        write_text_words(task.output, words, <uint32_t*>(words + rows), rows)
    elif column.type == MOTIFS_WORD:
        write_motif_lists(task.output, words, rows)
    elif column.type == INTEGER_WORD:
        for row in range(rows):
            (<int32_t*>values)[row] = number_in(words[row])
        mark_nulls(task.output, words, rows)
    else:
        for row in range(rows):
            (<double*>values)[row] = number_in(words[row]) / 1000.0
        mark_nulls(task.output, words, rows)
    return True
