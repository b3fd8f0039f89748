# Python's entry to the PGN parser: a chunk's bytes in, its rows out.

CHUNK_ENDS = {"more": MORE_FOLLOWS, "end": INPUT_ENDS, "cut": INPUT_WAS_CUT}
TABLE_NAMES = ("games", "variations", "comments", "nags", "problems")

cdef enum:
    MAX_SPARE_PARSERS = 64

# Used parsers are kept for their SAN caches, so that a chunk need not parse every move's text. The GIL guards them.
cdef Parser* SPARE_PARSERS[MAX_SPARE_PARSERS]
cdef int spare_parsers = 0


cdef void retire_parser(Parser* parser) noexcept:
    global spare_parsers
    if parser and spare_parsers < MAX_SPARE_PARSERS:
        SPARE_PARSERS[spare_parsers] = parser
        spare_parsers += 1
    else:
        free(parser)


cdef Parser* new_parser(Rows* rows, bint keeps_games, str notation) except NULL:
    global spare_parsers
    cdef int named = DETECTED_NOTATION if notation is None else notation_named(notation)
    cdef Parser* parser = SPARE_PARSERS[spare_parsers - 1] if spare_parsers else create_parser()
    if parser == NULL:
        raise MemoryError()
    spare_parsers -= spare_parsers > 0
    reset_parser(parser, rows, keeps_games, named)
    return parser


cdef class Batch:
    cdef Rows rows
    cdef Chunk chunk
    cdef readonly int64_t games, ids, plies, consumed, lines, column, legacy_line

    def __cinit__(
        self, const uint8_t[::1] text not None, *, Py_ssize_t stop, str end, int64_t column, bint keep_games,
        str notation=None, conventions=(None, 0), max_games=None, bint skim=False, Batch skimmed=None,
        const uint8_t[::1] wanted=None, bint is_table=False,
    ):
        declare_rows(&self.rows)
        if not 0 <= stop <= text.shape[0]:
            raise ValueError("the stop lies outside the text")
        max_games = 2 * text.shape[0] if max_games is None else max_games
        open_chunk(&self.chunk, span_of_view(text), stop, CHUNK_ENDS[end], max_games)
        self.chunk.is_table = is_table
        if skimmed is not None:
            if wanted is None or wanted.shape[0] != skimmed.ids or skimmed.consumed > text.shape[0]:
                raise ValueError("the skim is of another text")
            self.chunk.skim, self.chunk.wanted = &skimmed.chunk, span_of_view(wanted).start
        language, results = conventions
        results = 0 if is_table else results  # a row is never cut short
        cdef Conventions shown = Conventions(notation_named("san" if notation or not language else language), results)
        cdef Parser* parser = new_parser(&self.rows, keep_games, notation)
        parser.conventions, parser.skims = shown, skim
        with nogil:
            done = parse_chunk(parser, &self.chunk, column, keep_games and skimmed is None and not skim)
        retire_parser(parser)
        self.consumed, self.lines, self.column, self.ids = done.offset, done.lines, done.column, done.ids
        self.games, self.plies, self.legacy_line = done.games, self.chunk.plies, self.chunk.legacy_line
        check_memory(self.rows.tables[PROBLEMS_TABLE])
        check_memory(as_table(&self.chunk.items, sizeof(Column)))

    def __dealloc__(self):
        release_rows(&self.rows)
        release(&self.chunk.items)

    @property
    def open_start(self):
        return item_at(&self.chunk, item_count(&self.chunk) - 1).start if self.chunk.ends_open else None

    def progress_by(self, const uint8_t[::1] text not None, int64_t offset, int64_t column):
        cdef Progress done = progress_by(&self.chunk, span_of_view(text), offset, column)
        return done.offset, done.lines, done.column, done.ids, done.games

    def renumber(self, int64_t first_game_id, int64_t first_line):
        renumber_rows(&self.rows, first_game_id, first_line)
        self.legacy_line += first_line - 1 if self.legacy_line else 0

    def problems(self):
        cdef Table table = self.rows.tables[PROBLEMS_TABLE]
        cdef size_t index
        return list(zip(*[column_values(&table.columns[index]) for index in range(table.count)]))

    def export(self):
        return {name: export_table(self.rows.tables[index]) for index, name in enumerate(TABLE_NAMES)}


def sample_conventions(const uint8_t[::1] text not None, bint is_table=False):
    cdef Span start = span_of_view(text)
    cdef Rows rows
    cdef GameSample sample
    declare_rows(&rows)
    cdef Parser* parser = new_parser(&rows, False, None)
    sample_games(&sample, parser, start, is_table)
    retire_parser(parser)
    release_rows(&rows)
    cdef int best = language_shown(&sample)
    language = None if best == SAN_NOTATION else NOTATION_TABLE[best].name.decode()
    return language, sample.results if sample.results == sample.games else 0, sample.games


cdef dict describe_tag_columns():
    types = {AS_TEXT: "text", AS_RATING: "rating", AS_ID: "id", BY_OWN_RULE: "own rule"}
    return {
        KNOWN_TAGS[kind].name.decode(): (KNOWN_TAGS[kind].column.decode(), types[KNOWN_TAGS[kind].parser])
        for kind in range(tag_kind_count)
        if KNOWN_TAGS[kind].column
    }
