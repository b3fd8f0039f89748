# Searches by replay, over arrays of packed moves.

cdef int raise_pattern_error(const char* subject, bytes text, PatternError error) except -1:
    cdef OwnedColumn message = OwnedColumn()
    if error.reason:
        put_pattern_error(&message.column, subject, span_of_bytes(text), error)
        raise ValueError(bytes(export_records(&message.column)).decode())
    return 0


cdef int read_pattern(Pattern* pattern, str material, texts) except -1:
    clear_pattern(pattern)
    if material is not None:
        text = material.encode(errors="replace")
        raise_pattern_error(b"material", text, parse_material(pattern, span_of_bytes(text)))
    for each in texts:
        text = each.encode(errors="replace")
        raise_pattern_error(b"pattern", text, parse_pattern(pattern, span_of_bytes(text)))
    return 0


cdef list ways_of_looking(colors, bint mirror):
    """Return the ways in which what is written for White is looked for, a wing at a time."""
    return [wing * SWAPS_WINGS | color * SWAPS_COLORS for wing in range(1 + mirror) for color in colors]


cdef class Matcher:
    cdef Scan scan
    cdef Memory patterns, counters, screens
    cdef readonly bint is_in_log, is_about_move

    def __cinit__(
        self, patterns, str material, *, variants, str motif=None, preset=None, bint either_color=False,
        bint mirror=False, int plies_in_a_row=1, within=None, bint every=False,
    ):
        cdef Scan* scan = &self.scan
        cdef size_t count = max(len(patterns), 1)
        cdef size_t index
        if plies_in_a_row < 1:
            raise ValueError("a pattern must hold for at least a ply")
        preset_material, preset_pattern, scan.preset_plies, preset_colors = preset or (None, None, 1, ())
        ways = ways_of_looking([WHITE, BLACK] if either_color else [WHITE], mirror)
        preset_ways, scan.wings = ways_of_looking(preset_colors, mirror), 1 + mirror
        scan.patterns = PatternSeries(0, count, len(ways), plies_in_a_row)
        scan.preset = PatternSeries(count * len(ways), 1, len(preset_ways), 1)
        cdef size_t total = scan.preset.first + scan.preset.ways
        self.patterns = allocate(total * sizeof(Pattern))
        self.counters, self.screens = allocate(total * sizeof(Counters)), allocate(total * sizeof(Screen))
        scan.each, scan.counters = <Pattern*>self.patterns.data, <Counters*>self.counters.data
        scan.within, scan.finds_every = MAX_PLIES if within is None else min(within, MAX_PLIES), every
        for name in variants:
            scan.variants |= bit(VARIANTS.index(name))
        for index in range(count):
            motifs = [f"motif:{motif}"] if motif is not None and index == count - 1 else []
            read_pattern(&scan.each[index], material, [*patterns[index:index + 1], *motifs])
        self.reflect(&scan.patterns, ways)
        self.is_about_move = scan.each[count - 1].is_about_move
        if preset:
            read_pattern(&scan.each[scan.preset.first], preset_material, [preset_pattern] if preset_pattern else [])
            self.reflect(&scan.preset, preset_ways)
            self.is_about_move |= scan.each[scan.preset.first].is_about_move
        for index in range(total):
            set_up_counters(&scan.counters[index], &scan.each[index])
            set_up_screen(<Screen*>self.screens.data + index, &scan.each[index])
        self.is_in_log = not (patterns or preset or every) and motif is None and scan.variants >> STANDARD & 1

    cdef int reflect(self, const PatternSeries* series, list ways) except -1:
        """Fill in a series' ways from the patterns as they were written, which stand in the place of the first."""
        cdef Pattern* patterns = &self.scan.each[series.first]
        cdef size_t index
        for index in reversed(range(series.count * series.ways)):
            patterns[index] = patterns[index % series.count]
            reflect_pattern(&patterns[index], ways[index // series.count])
        return 0

    def hits(self, BorrowedStrings packed_moves not None):
        return hits_in_lines(put_matches, &self.scan, packed_moves)


cdef Memory hits_in_lines(HitFinder search, const void* wanted, BorrowedStrings packed_moves):
    cdef const Strings* lines = &packed_moves.view
    cdef OwnedColumn hits = OwnedColumn()
    cdef bint is_sound = True
    cdef size_t row
    with nogil:
        for row in range(lines.rows):
            if is_sound and is_present(lines, row):
                is_sound = search(&hits.column, wanted, string_at(lines, row), row)
    if not is_sound:
        raise_fault(damaged_moves())
    return export_records(&hits.column)


def position_hits(BorrowedStrings packed_moves not None, Position position not None, *, bint every):
    return hits_in_lines(put_every_arrival if every else put_first_arrival, &position.wanted, packed_moves)


def nearest_hits(BorrowedStrings packed_moves not None, Position position not None, *, bint either_color, bint mirror):
    cdef Likenesses wanted
    ways = ways_of_looking([WHITE, BLACK] if either_color else [WHITE], mirror)
    wanted.count = len(ways)
    for index, way in enumerate(ways):
        set_up_likeness(&wanted.each[<size_t>index], &position.board, way)
    return hits_in_lines(put_nearest, &wanted, packed_moves)


def blank_hits():
    cdef LineHit hit = LineHit(0, 0, 0, 0, 0, 0)
    return (<LineHit[:1]>&hit).copy()


def variation_lines(
    BorrowedStrings main_lines not None, BorrowedStrings packed_moves not None, const int64_t[::1] parents not None,
    const int64_t[::1] start_plies not None, const int64_t[::1] rows not None, const int64_t[::1] games not None,
):
    cdef OwnedColumn lines = OwnedColumn()
    cdef size_t count = packed_moves.view.rows
    cdef size_t index
    check_lengths(<size_t>parents.shape[0] == <size_t>start_plies.shape[0] == count and rows.shape[0] == games.shape[0])
    cdef VariationTree tree = VariationTree(&packed_moves.view, &parents[0], &start_plies[0])
    with nogil:
        for index in range(<size_t>rows.shape[0]):
            if <size_t>rows[index] >= count or not put_whole_line(
                &lines.column, &tree, rows[index], text_or_empty(&main_lines.view, games[index])
            ):
                raise ValueError("a variation does not fit its game")
    return export_column(&lines.column)


def texts_at(
    BorrowedStrings packed_moves not None, const int64_t[::1] rows not None, const int64_t[::1] plies not None, *,
    next_moves=None, str notation="san",
):
    cdef const Strings* lines = &packed_moves.view
    cdef OwnedColumn texts = OwnedColumn()
    cdef int64_t count = -1 if next_moves is None else next_moves
    cdef int written_as = notation_named(notation)
    cdef bint is_sound = True
    cdef Replay game, ahead
    cdef size_t index
    check_lengths(rows.shape[0] == plies.shape[0])
    with nogil:
        for index in range(<size_t>rows.shape[0]):
            if <size_t>rows[index] >= lines.rows or not is_present(lines, rows[index]):
                put_null(&texts.column)
                continue
            if index == 0 or rows[index] != rows[index - 1] or plies[index] < plies[index - 1]:
                is_sound = open_replay(&game, string_at(lines, rows[index]))
            if is_sound and <size_t>plies[index] > game.plies:
                put_null(&texts.column)
                continue
            is_sound = is_sound and play_stored_to(&game, plies[index])
            if is_sound and count < 0:
                put_fen(&texts.column, &game.board)
            elif is_sound:
                ahead = game
                is_sound = put_next_moves(&texts.column, &ahead, count, written_as)
            if not is_sound:
                raise ValueError(damaged_moves().decode())
    return export_column(&texts.column)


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
