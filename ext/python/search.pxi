# Searches by replay, over arrays of packed moves.

cdef int raise_pattern_error(const char* subject, bytes text, PatternError error) except -1:
    cdef OwnedColumn message = OwnedColumn()
    if error.reason:
        put_pattern_error(&message.column, subject, span_of_bytes(text), error)
        raise ValueError(bytes(export_records(&message.column)).decode())
    return 0


cdef class Matcher:
    cdef Scan scan
    cdef Memory patterns, counters, screens
    cdef readonly bint is_in_log

    def __cinit__(self, patterns, str material, *, bint either_color, int plies_in_a_row, variants):
        cdef size_t count = max(len(patterns), 1)
        cdef Pattern* pattern
        cdef size_t index
        if plies_in_a_row < 1:
            raise ValueError("a pattern must hold for at least a ply")
        cdef size_t total = (1 + either_color) * count
        self.patterns = allocate(total * sizeof(Pattern))
        self.counters, self.screens = allocate(total * sizeof(Counters)), allocate(total * sizeof(Screen))
        self.scan.patterns, self.scan.counters = <Pattern*>self.patterns.data, <Counters*>self.counters.data
        self.scan.count, self.scan.ways, self.scan.plies_in_a_row = count, 1 + either_color, plies_in_a_row
        for name in variants:
            self.scan.variants |= bit(VARIANTS.index(name))
        for index in range(count):
            pattern = &self.scan.patterns[index]
            clear_pattern(pattern)
            if material is not None:
                text = material.encode(errors="replace")
                raise_pattern_error(b"material", text, parse_material(pattern, span_of_bytes(text)))
            if patterns:
                text = patterns[index].encode(errors="replace")
                raise_pattern_error(b"pattern", text, parse_pattern(pattern, span_of_bytes(text)))
            if either_color:
                swap_colors(pattern + count, pattern)
        for index in range(total):
            set_up_counters(&self.scan.counters[index], &self.scan.patterns[index])
            set_up_screen(<Screen*>self.screens.data + index, &self.scan.patterns[index])
        self.is_in_log = not patterns and self.scan.variants >> STANDARD & 1

    def first_plies(self, BorrowedStrings packed_moves not None, int32_t[::1] plies not None):
        cdef const Strings* games = &packed_moves.view
        cdef size_t row
        check_lengths(<size_t>plies.shape[0] == games.rows)
        with nogil:
            for row in range(games.rows):
                plies[row] = NOT_FOUND
                if is_present(games, row):
                    plies[row] = scan_game(&self.scan, string_at(games, row))
                if plies[row] == DAMAGED:
                    raise ValueError(damaged_moves().decode())


def replay_arrivals(
    const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] summaries,
    Position position not None,
):
    cdef const Strings* games = &packed_moves.view
    cdef OwnedColumn arrivals = OwnedColumn()
    cdef Move move = NO_MOVE
    cdef int ply = NOT_FOUND
    cdef size_t row
    check_lengths(<size_t>game_ids.shape[0] == <size_t>summaries.shape[0] == games.rows)
    with nogil:
        for row in range(games.rows):
            if is_present(games, row) and ply != DAMAGED:
                ply = first_arrival(string_at(games, row), &position.wanted, &move)
                if ply >= 0:
                    put_arrival(&arrivals.column, Arrival(game_ids[row], summaries[row], ply, move_code(move)))
    if ply == DAMAGED:
        raise_fault(damaged_moves())
    return export_records(&arrivals.column)


cdef class OpeningTable:
    cdef Openings openings

    def __cinit__(self, fens):
        cdef Position position
        cdef size_t row
        if len(fens) > MAX_OPENINGS:
            raise ValueError(f"a table may name at most {<int>MAX_OPENINGS:,} positions")
        for row in range(len(fens)):
            position = Position(fens[row])
            add_opening(&self.openings, &position.board)

    def row_of(self, Position position not None):
        cdef Position each
        for each in position.completions:
            if opening_row(&self.openings, &each.board) != NOT_FOUND:
                return opening_row(&self.openings, &each.board)
        return None

    def deepest(self, BorrowedStrings packed_moves not None):
        cdef const Strings* games = &packed_moves.view
        cdef int64_t found
        cdef OwnedColumn openings = OwnedColumn(8)
        cdef size_t row
        with nogil:
            for row in range(games.rows):
                found = NOT_FOUND
                if is_present(games, row):
                    found = deepest_opening(&self.openings, string_at(games, row))
                if found == DAMAGED:
                    raise ValueError(damaged_moves().decode())
                put_optional(&openings.column, found, found != NOT_FOUND)
        return export_column(&openings.column)
