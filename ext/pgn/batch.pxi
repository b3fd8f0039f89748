# The boundary: a chunk's bytes in, its rows out.

CHUNK_ENDS = {"more": MORE_FOLLOWS, "end": INPUT_ENDS, "cut": INPUT_WAS_CUT}


cdef enum:
    MOST_SPARE_READERS = 64

# Used readers are kept for their memos, which spare each chunk the parsing of every move's text. The GIL guards them.
cdef Reader* SPARE_READERS[MOST_SPARE_READERS]
cdef int spare_readers = 0


cdef void retire_reader(Reader* reader) noexcept:
    global spare_readers
    if reader and spare_readers < MOST_SPARE_READERS:
        SPARE_READERS[spare_readers] = reader
        spare_readers += 1
    else:
        free(reader)


cdef Reader* new_reader(Rows* rows, bint keeps_games, str notation) except NULL:
    global spare_readers
    cdef int named = SAN_NOTATION if notation is None else notation_named(notation)
    cdef Reader* reader
    if spare_readers:
        spare_readers -= 1
        reader = SPARE_READERS[spare_readers]
        memset(reader, 0, <char*>&reader.header - <char*>reader)  # each game sets the rest afresh
    else:
        reader = <Reader*>calloc(1, sizeof(Reader))
    if reader == NULL:
        raise MemoryError()
    reader.rows = rows
    reader.keeps_games = keeps_games
    reader.detects_notation = notation is None
    reader.tokenizer.notation = named
    reader.untagged_variant = SHOWN_VARIANT
    return reader


cdef size_t count_up_to(const Column* rising, int64_t most) noexcept nogil:
    cdef size_t count = rising.rows
    while count and (<const int64_t*>rising.values)[count - 1] > most:
        count -= 1
    return count


cdef class Batch:
    """The rows of the items that start in `text[:stop]` and that no later text can change."""

    cdef Rows rows
    cdef Chunk chunk
    cdef readonly int64_t games, plies, consumed, lines, column

    def __cinit__(
        self, const uint8_t[::1] text, *, Py_ssize_t stop, str end, int64_t column, bint keep_games,
        str notation=None, most_games=None,
    ):
        declare_rows(&self.rows)
        declare_number(&self.chunk.game_ends, b"game_ends", 8)
        declare_number(&self.chunk.problem_ends, b"problem_ends", 8)
        if not 0 <= stop <= text.shape[0]:
            raise ValueError("the stop lies outside the text")
        self.chunk.text.start = &text[0] if text.shape[0] else <Cursor>b""
        self.chunk.text.end = self.chunk.text.start + text.shape[0]
        self.chunk.stop = self.chunk.text.start + stop
        self.chunk.end = CHUNK_ENDS[end]
        self.chunk.most_games = text.shape[0] if most_games is None else most_games
        cdef Reader* reader = new_reader(&self.rows, keep_games, notation)
        reader.place.at = self.chunk.text.start
        reader.place.column = column
        with nogil:
            self.consumed = read_items(reader, &self.chunk) - self.chunk.text.start
        self.games = reader.game_id
        self.plies = self.chunk.plies
        self.lines = reader.place.line
        self.column = reader.place.column
        retire_reader(reader)
        check_memory(self.rows.tables[PROBLEMS_TABLE])
        check_memory(as_table(&self.chunk.game_ends, sizeof(Column)))
        check_memory(as_table(&self.chunk.problem_ends, sizeof(Column)))

    def __dealloc__(self):
        cdef int table
        for table in range(TABLE_COUNT):
            release_table(self.rows.tables[table])
        release(&self.chunk.game_ends)
        release(&self.chunk.problem_ends)

    def renumber(self, int64_t first_game_id, int64_t first_line):
        add_to_each(&self.rows.games.game_id, first_game_id)
        add_to_each(&self.rows.variations.game_id, first_game_id)
        add_to_each(&self.rows.comments.game_id, first_game_id)
        add_to_each(&self.rows.nags.game_id, first_game_id)
        add_to_each(&self.rows.problems.game_id, first_game_id)
        add_to_each(&self.rows.games.source_line, first_line)
        add_to_each(&self.rows.problems.source_line, first_line)

    def rows_ending_by(self, int64_t offset):
        return count_up_to(&self.chunk.game_ends, offset), count_up_to(&self.chunk.problem_ends, offset)

    def problems(self):
        cdef Table table = self.rows.tables[PROBLEMS_TABLE]
        cdef size_t index
        return list(zip(*[column_values(&table.columns[index]) for index in range(table.count)]))

    def export(self):
        return {name: export_table(self.rows.tables[index]) for index, name in enumerate(TABLE_NAMES)}
