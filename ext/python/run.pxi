# Searching an index run.

cdef int check_run(bint is_sound) except -1:
    return 0 if is_sound else raise_fault(damaged_run())


cdef Cursor fetch_from_run(void* data, int64_t part, uint64_t offset, uint64_t size) noexcept nogil:
    return bytes_within((<Span*>data)[0], offset, size) if part == THE_RUN else NULL


cdef class Run:
    cdef const uint8_t[::1] data
    cdef Span whole
    cdef RunView view

    def __cinit__(self, const uint8_t[::1] data not None, parts not None, *, bint is_for_look_ups=False):
        cdef const RunLayout* at = &self.view.layout
        self.data, self.whole = data, span_of_view(data)
        self.view.files, self.view.fetch, self.view.data = &self.whole, fetch_from_run, self.whole.start
        if is_for_look_ups:
            allow_reading_ahead(self.whole.start, size_of(self.whole), False)
        if not open_run(&self.view, size_of(self.whole), parts.start, parts.stop):
            raise ValueError("it is not an index run of these games")
        if is_for_look_ups:  # a filter or a search by material goes through these sections in order
            allow_reading_ahead(self.whole.start + at.summaries, at.locations - at.summaries, True)
            allow_reading_ahead(self.whole.start + at.material_logs, self.view.footer.log_bytes, True)

    def look_up(self, Position position not None, games_files not None):
        cdef RunHits found = RunHits(self, games_files)
        cdef RunView view = self.view
        view.files, view.fetch = <void*>found, fetch_for_hits
        cdef bint is_sound = look_up(&found.hits, &view, &position.wanted)
        found.games_file = None
        found.check(is_sound)
        return found

    def scan(self, Matcher matcher not None, const uint8_t[::1] games_file, game_ids=None, bounds=None):
        cdef OwnedColumn arrivals = OwnedColumn()
        cdef RunScan search = RunScan(&matcher.scan, <Screen*>matcher.screens.data, matcher.is_in_log, span_of(b""))
        cdef RunFilter games = RunFilter(self, game_ids, bounds)
        cdef bint is_sound
        if not matcher.is_in_log:
            if games_file is None or self.view.end_part != self.view.first_part + 1:
                raise ValueError("a scan that replays games takes one part, and its file")
            search.games_file = span_of_view(games_file)
        with nogil:
            is_sound = put_scan_hits(&arrivals.column, &search, &self.view, &games.view)
        check_run(is_sound)
        return export_records(&arrivals.column)

    def packed_moves(self, const uint8_t[::1] games_file not None, const int64_t[::1] game_ids not None):
        cdef OwnedColumn blobs = OwnedColumn()
        cdef Span file = span_of_view(games_file)
        cdef Span blob
        cdef int64_t game
        cdef size_t row
        for row in range(<size_t>game_ids.shape[0]):
            game = game_with_id(&self.view, game_ids[row])
            if game == NOT_FOUND:
                put_null(&blobs.column)
                continue
            blob = packed_moves_in(file, location_of(&self.view, game))
            check_run(blob.start != NULL)
            put_bytes(&blobs.column, blob)
        return export_column(&blobs.column)

    def games_of(self, bint is_black, uint32_t player):
        cdef OwnedColumn game_ids = OwnedColumn(8)
        with nogil:
            put_games_of(&game_ids.column, &self.view, is_black, player)
        return export_column(&game_ids.column)

    def digest(self):
        cdef Memory last_keys = allocate(self.view.footer.games * sizeof(uint32_t))
        cdef Digest digest = Digest(0, <uint32_t*>last_keys.data)
        cdef bint is_sound
        with nogil:
            is_sound = add_digest(&digest, &self.view)
        check_run(is_sound)
        return digest.total


cdef class RunHits:
    cdef Run run
    cdef Hits hits
    # While the position is looked up:
    cdef object games_files
    cdef const uint8_t[::1] games_file
    cdef int64_t open_part
    cdef object error

    def __cinit__(self, Run run not None, games_files):
        declare_hits(&self.hits)
        self.run, self.games_files, self.open_part = run, games_files, THE_RUN

    def __dealloc__(self):
        release_hits(&self.hits)

    def __len__(self):
        return hit_count(&self.hits)

    cdef Span open_games_file(self, int64_t part) noexcept:
        """Return a part's file. If it cannot be opened, keep the error, and return no bytes."""
        try:
            if part != self.open_part:
                self.games_file, self.open_part = self.games_files(part), part
            return span_of_view(self.games_file)
        except BaseException as error:
            self.error = error
            return span_of(b"")

    cdef int check(self, bint is_sound) except -1:
        """Raise whatever has gone wrong in a look-up."""
        if self.error:
            raise self.error
        if hits_lack_memory(&self.hits):
            raise MemoryError()
        return check_run(is_sound)

    cdef void open_cursor(self, HitCursor* cursor, RunFilter games) noexcept:
        cursor.hits, cursor.run, cursor.game_filter = &self.hits, &self.run.view, &games.view
        cursor.rank, cursor.end = 0, hit_count(&self.hits)

    def arrivals(self, game_ids=None, bounds=None, limit=None, ranks=None):
        cdef OwnedColumn arrivals = OwnedColumn()
        cdef RunFilter games = RunFilter(self.run, game_ids, bounds)
        cdef HitCursor cursor
        cdef bint is_sound
        self.open_cursor(&cursor, games)
        if ranks is not None:
            cursor.end = min(<uint64_t>ranks.stop, cursor.end)
            cursor.rank = min(<uint64_t>ranks.start, cursor.end)
        cdef uint64_t most = cursor.end if limit is None else limit
        with nogil:
            is_sound = put_arrivals(&arrivals.column, &cursor, most)
        check_run(is_sound)
        return export_records(&arrivals.column)

    def tally(self, MoveTallies tallies not None, game_ids=None, bounds=None):
        cdef HitCursor cursor
        cdef bint is_sound
        if game_ids is None and bounds is None and add_totals(&tallies.tallies, &self.hits, &self.run.view):
            return
        cdef RunFilter games = RunFilter(self.run, game_ids, bounds)
        self.open_cursor(&cursor, games)
        with nogil:
            is_sound = tally_arrivals(&tallies.tallies, &cursor)
        check_run(is_sound)


cdef Cursor fetch_for_hits(void* hits, int64_t part, uint64_t offset, uint64_t size) noexcept nogil:
    with gil:
        if part == THE_RUN:
            return bytes_within((<RunHits>hits).run.whole, offset, size)
        return bytes_within((<RunHits>hits).open_games_file(part), offset, size)


cdef class RunFilter:
    """The games of one run that have one of some rising ids, and are within bounds. Either may be None."""

    cdef GameFilter view
    cdef Memory listed

    def __cinit__(self, Run run not None, const int64_t[::1] game_ids, bounds):
        if game_ids is not None:
            self.listed = allocate(run.view.footer.games // 8 + 1)
            self.view.listed = self.listed.data
            list_ids(self.listed.data, &run.view, &game_ids[0], game_ids.shape[0])
        self.view.results = ALL_RESULTS if bounds is None else bounds[3]
        if bounds is not None:
            add_bound(&self.view, WHITE_ELO_FIELD, BLACK_ELO_FIELD, bounds[0][0], bounds[0][1])
            add_bound(&self.view, BLACK_ELO_FIELD, YEAR_FIELD, bounds[1][0], bounds[1][1])
            add_bound(&self.view, YEAR_FIELD, SUMMARY_END, bounds[2][0], bounds[2][1])


cdef class MoveTallies:
    cdef Tallies tallies

    def add(self, const uint8_t[::1] arrivals):
        cdef Arrival arrival
        cdef size_t index
        with nogil:
            for index in range(arrivals.shape[0] // sizeof(Arrival)):
                memcpy(&arrival, &arrivals[index * sizeof(Arrival)], sizeof(Arrival))
                tally_game(&self.tallies, arrival.move, arrival.game_id, arrival.summary)

    def by_move(self):
        cdef Tally* tally
        cdef size_t index
        found = {}
        for index in range(self.tallies.count):
            tally = &self.tallies.each[index]
            top = [(rank >> RANK_ID_BITS, ~rank & (bit(RANK_ID_BITS) - 1)) for rank in tally.top if rank]
            found[tally.move] = (tally.results, [tally.sides[WHITE], tally.sides[BLACK]], tally.last_year, top)
        return found


def player_keys(BorrowedStrings names not None, const int64_t[::1] fide_ids, uint32_t[::1] keys):
    cdef size_t row
    check_lengths(<size_t>fide_ids.shape[0] == <size_t>keys.shape[0] == names.view.rows)
    with nogil:
        for row in range(names.view.rows):
            keys[row] = player_key(text_or_empty(&names.view, row), fide_ids[row])


def expect_look_ups(const uint8_t[::1] games_file not None):
    allow_reading_ahead(span_of_view(games_file).start, games_file.shape[0], False)


def blank_arrivals():
    cdef Arrival arrival = Arrival(0, 0, 0, 0)
    return (<Arrival[:1]>&arrival).copy()
