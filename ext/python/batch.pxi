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
    cdef Column skipped
    cdef readonly int64_t games, ids, plies, consumed, lines, column, legacy_line

    def __cinit__(
        self, const uint8_t[::1] text not None, *, Py_ssize_t stop, str end, int64_t column, bint keep_games,
        str notation=None, habits=(None, 0), max_games=None, bint skim=False, Batch skimmed=None,
        const uint8_t[::1] wanted=None,
    ):
        declare_rows(&self.rows)
        declare_text(&self.chunk.items, b"items")
        declare_text(&self.skipped, b"unwanted")
        if not 0 <= stop <= text.shape[0]:
            raise ValueError("the stop lies outside the text")
        self.chunk.text.start = &text[0] if text.shape[0] else <Cursor>b""
        self.chunk.text.end = self.chunk.text.start + text.shape[0]
        self.chunk.stop = self.chunk.text.start + stop
        self.chunk.end = CHUNK_ENDS[end]
        self.chunk.max_games = 2 * text.shape[0] if max_games is None else max_games
        if skimmed is not None:
            self.list_unwanted(skimmed, wanted)
        cdef int language = SAN_NOTATION if notation or not habits[0] else notation_named(habits[0])
        cdef Conventions shown = Conventions(language, habits[1])
        cdef Parser* parser = new_parser(&self.rows, keep_games, notation)
        parser.conventions = shown
        parser.skims = skim
        parser.place.at = self.chunk.text.start
        parser.place.column = column
        with nogil:
            if keep_games and skimmed is None and not skim:
                reserve_by_hints(&self.rows, &parser.last_sizes, stop)
            self.consumed = read_items(parser, &self.chunk) - self.chunk.text.start
            record_sizes(&parser.last_sizes, &self.rows, self.consumed)
            self.legacy_line = line_of_legacy_text(self.chunk.text, self.chunk.utf8_end, parser.place.at)
        self.games = self.chunk.games
        self.ids = parser.game_id
        self.plies = self.chunk.plies
        self.lines = parser.place.line
        self.column = parser.place.column
        retire_parser(parser)
        check_memory(self.rows.tables[PROBLEMS_TABLE])
        check_memory(as_table(&self.chunk.items, sizeof(Column)))

    def __dealloc__(self):
        cdef int table
        for table in range(TABLE_COUNT):
            release_table(self.rows.tables[table])
        release(&self.chunk.items)
        release(&self.skipped)

    cdef inline size_t item_count(self) noexcept:
        return self.chunk.items.text_size // sizeof(ChunkItem)

    cdef inline const ChunkItem* item(self, size_t index) noexcept:
        return <const ChunkItem*>self.chunk.items.text + index

    cdef int list_unwanted(self, Batch skimmed, const uint8_t[::1] wanted) except -1:
        """A match is wanted if either of its boards is."""
        cdef const ChunkItem* item
        cdef SkippedGame game
        cdef int64_t ids = 0
        cdef size_t index
        if wanted is None or wanted.shape[0] != skimmed.ids or <size_t>skimmed.consumed > size_of(self.chunk.text):
            raise ValueError("the skim is of another text")
        for index in range(skimmed.item_count()):
            item = skimmed.item(index)
            if item.ids > ids and not wanted[ids] and not wanted[item.ids - 1]:
                game = SkippedGame(item.start, item.end, item.ids - ids, skimmed.chunk.ends_open)
                game.ends_open &= index + 1 == skimmed.item_count()
                put_record(&self.skipped, &game, sizeof(SkippedGame))
            ids = item.ids
        self.chunk.skipped = <const SkippedGame*>self.skipped.text
        self.chunk.skipped_end = self.chunk.skipped + self.skipped.text_size // sizeof(SkippedGame)
        return check_memory(as_table(&self.skipped, sizeof(Column)))

    @property
    def open_start(self):
        return self.item(self.item_count() - 1).start if self.chunk.ends_open else None

    def progress_by(self, const uint8_t[::1] text not None, int64_t offset, int64_t column):
        cdef size_t count = self.item_count()
        while count and self.item(count - 1).end > min(offset, text.shape[0]):
            count -= 1
        if count == 0:
            return 0, 0, column, 0, 0
        cdef const ChunkItem* item = self.item(count - 1)
        cdef Place place = Place(&text[0], 0, column)
        move_place(&place, &text[0] + item.end, &text[0] + text.shape[0])
        return item.end, place.line, place.column, item.ids, item.games

    def renumber(self, int64_t first_game_id, int64_t first_line):
        add_to_each(&self.rows.games.game_id, first_game_id)
        add_to_each(&self.rows.variations.game_id, first_game_id)
        add_to_each(&self.rows.comments.notes.game_id, first_game_id)
        add_to_each(&self.rows.nags.game_id, first_game_id)
        add_to_each(&self.rows.problems.game_id, first_game_id)
        self.legacy_line += first_line - 1 if self.legacy_line else 0
        add_to_each(&self.rows.games.source_line, first_line)
        add_to_each(&self.rows.problems.source_line, first_line)

    def problems(self):
        cdef Table table = self.rows.tables[PROBLEMS_TABLE]
        cdef size_t index
        return list(zip(*[column_values(&table.columns[index]) for index in range(table.count)]))

    def export(self):
        return {name: export_table(self.rows.tables[index]) for index, name in enumerate(TABLE_NAMES)}


def sample_habits(const uint8_t[::1] text not None):
    cdef Batch empty = Batch(b"", stop=0, end="end", column=0, keep_games=False)
    cdef Parser* parser = new_parser(&empty.rows, False, None)
    cdef GameSample sample
    memset(&sample, 0, sizeof(GameSample))
    if text.shape[0]:
        sample_games(&sample, parser, span(&text[0], &text[0] + text.shape[0]))
    retire_parser(parser)
    cdef int best = language_shown(&sample)
    language = None if best == SAN_NOTATION else NOTATION_TABLE[best].name.decode()
    return language, sample.results if sample.results == sample.games else 0, sample.games
