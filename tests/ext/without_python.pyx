# cython: language_level=3, cdivision=True
"""An entry to the core that is not Python's, for test_without_python.py."""

include "core.pxi"


cdef public void start_core() noexcept nogil:
    init_core()


cdef public int find_pattern(const char* movetext, const char* pattern_text, uint8_t* fen) noexcept nogil:
    """Return the first ply at which a game matches a pattern, and write the FEN there. -1 is no match, -2 bad text."""
    cdef Parser* parser = create_parser()
    cdef Pattern pattern
    cdef Counters counters
    cdef Scan scan = Scan(
        each=&pattern, counters=&counters, patterns=PatternSeries(0, 1, 1, 1), preset=PatternSeries(0, 0, 0, 0),
        preset_plies=1, wings=1, within=MAX_PLIES, variants=bit(STANDARD), finds_every=False,
    )
    cdef Plies found
    cdef Column packed
    cdef Replay game
    cdef Rows rows
    cdef int ply = -2
    declare_rows(&rows)
    declare_text(&packed, b"packed_moves")
    reset_parser(parser, &rows, False, DETECTED_NOTATION)
    clear_pattern(&pattern)
    if not parse_pattern(&pattern, span_of(pattern_text)).reason:
        if not pack_movetext(&packed, parser, span_of(movetext), STANDARD):
            set_up_counters(&counters, &pattern)
            if scan_game(&found, &scan, Ways(ALL_WAYS, ALL_WAYS), span(packed.text, packed.text + packed.text_size)):
                ply = next_ply(&found, 0)
    if ply >= 0 and open_replay(&game, span(packed.text, packed.text + packed.text_size)):
        for _ in range(ply):
            play_next(&game)
        write_fen(fen, &game.board)[0] = 0
    release_table(rows.tables[PROBLEMS_TABLE])
    release(&packed)
    free(parser)
    return ply
