# Searching an index run.

cdef int check_blocks(bint are_sound) except -1:
    return 0 if are_sound else raise_fault(damaged_block())


cdef class Run:
    cdef const uint8_t[::1] data
    cdef RunView view

    def __cinit__(self, const uint8_t[::1] data not None, *, bint is_mapped_for_search=False):
        self.data = data
        if not open_run(&self.view, span_of_view(data)):
            raise ValueError("it is not an index run")
        if is_mapped_for_search:
            expect_scattered_reads(self.view.data, self.view.summaries - self.view.data)

    cdef int open_cursor(self, EntryCursor* cursor, uint64_t key, GameFilter* game_filter) except -1:
        cdef int64_t first, end
        with nogil:
            first = entries_before(&self.view, index_key(key))
            end = entries_before(&self.view, index_key(key) + 1)
        check_blocks(0 <= first <= end)
        cursor.run, cursor.rank, cursor.end, cursor.game_filter = &self.view, first, end, game_filter
        return 0

    def count(self, int64_t key):
        cdef EntryCursor cursor
        self.open_cursor(&cursor, key, NULL)
        return cursor.end - cursor.rank

    def arrivals(self, int64_t key, game_ids=None, bounds=None, limit=None, part=None):
        cdef OwnedColumn arrivals = OwnedColumn()
        cdef EntryCursor cursor
        cdef bint is_sound
        cdef RunFilter games = RunFilter(self, game_ids, bounds)
        self.open_cursor(&cursor, key, &games.view)
        if part is not None:
            cursor.end = cursor.rank + min(<uint64_t>part.stop, cursor.end - cursor.rank)
            cursor.rank += min(<uint64_t>part.start, cursor.end - cursor.rank)
        cdef uint64_t most = cursor.end if limit is None else limit
        with nogil:
            is_sound = put_arrivals(&arrivals.column, &cursor, most)
        check_blocks(is_sound)
        return export_records(&arrivals.column)

    def tally(self, MoveTallies tallies not None, int64_t key, game_ids=None, bounds=None):
        cdef EntryCursor cursor
        cdef bint is_sound
        if game_ids is None and bounds is None and add_totals(&tallies.tallies, &self.view, index_key(key)):
            return
        cdef RunFilter games = RunFilter(self, game_ids, bounds)
        self.open_cursor(&cursor, key, &games.view)
        with nogil:
            is_sound = tally_arrivals(&tallies.tallies, &cursor)
        check_blocks(is_sound)

    def games_with(self, Matcher matcher not None, int way, game_ids=None, bounds=None):
        cdef OwnedColumn arrivals = OwnedColumn()
        cdef bint is_sound
        if not 0 <= way < matcher.scan.ways or not matcher.is_only_material:
            raise ValueError("a run can be searched only by material")
        cdef MaterialRange material = material_range(&matcher.scan.patterns[way])
        cdef RunFilter games = RunFilter(self, game_ids, bounds)
        with nogil:
            is_sound = put_games_with(&arrivals.column, &self.view, &games.view, &material, matcher.scan.plies_in_a_row)
        check_blocks(is_sound)
        return export_records(&arrivals.column)

    def games_of(self, bint is_black, uint32_t player):
        cdef OwnedColumn game_ids = OwnedColumn(8)
        with nogil:
            put_games_of(&game_ids.column, &self.view, is_black, player)
        return export_column(&game_ids.column)

    def digest(self):
        cdef uint64_t digest = 0
        cdef bint is_sound
        with nogil:
            is_sound = add_digest(&digest, &self.view)
        check_blocks(is_sound)
        return digest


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
            found[tally.move] = (tally.results, tally.ratings, tally.rating_sum, tally.last_year, top)
        return found


def player_keys(BorrowedStrings names not None, const int64_t[::1] fide_ids, uint32_t[::1] keys):
    cdef size_t row
    check_lengths(<size_t>fide_ids.shape[0] == <size_t>keys.shape[0] == names.view.rows)
    with nogil:
        for row in range(names.view.rows):
            keys[row] = player_key(text_or_empty(&names.view, row), fide_ids[row])


def blank_arrivals():
    cdef Arrival arrival = Arrival(0, 0, 0, 0)
    return (<Arrival[:1]>&arrival).copy()
