# Finding the sections of an index run. Its bytes are not trusted.
#
# A view is of some of a run's parts, in a row. The others may be out of use, since their games have been rewritten.

# Returns some bytes of the run, or of a part's file of games, with 8 more after them; NULL if it cannot.
# Bytes of the run stay valid for as long as the view. Those of games stay valid only until the next call.
ctypedef Cursor (*Fetch)(void* files, int64_t part, uint64_t offset, uint64_t size) noexcept nogil

cdef enum:
    THE_RUN = -1  # in place of a part

cdef struct RunLayout:  # where each section starts in the file
    uint64_t slots  # the body ends here
    uint64_t part_starts
    uint64_t summaries
    uint64_t pawn_orders
    uint64_t material_summaries
    uint64_t players[2]
    uint64_t locations
    uint64_t id_offsets
    uint64_t material_logs

cdef struct RunView:
    void* files
    Fetch fetch
    Cursor data  # the whole run, if it is in memory. A look-up needs only `fetch`
    RunFooter footer
    RunLayout layout
    Cursor part_starts
    uint32_t first_part
    uint32_t end_part
    uint32_t first_game
    uint32_t end_game


cdef inline const char* damaged_run() noexcept nogil:
    return b"it is damaged, or does not agree with its games; run pgnlake verify"


cdef inline uint32_t word_at(Cursor words, uint64_t index) noexcept nogil:
    cdef uint32_t word = 0
    memcpy(&word, words + index * sizeof(uint32_t), sizeof(uint32_t))
    return word


cdef inline PartStart start_of_part(const RunView* run, uint64_t part) noexcept nogil:
    return PartStart(word_at(run.part_starts, 2 * part), word_at(run.part_starts, 2 * part + 1))


cdef inline uint64_t summary_of(const RunView* run, uint64_t game) noexcept nogil:
    return load64(run.data + run.layout.summaries + game * sizeof(uint64_t))


cdef inline uint64_t pawn_order_of(const RunView* run, uint64_t game) noexcept nogil:
    return load64(run.data + run.layout.pawn_orders + game * sizeof(uint64_t))


cdef inline uint32_t material_summary_of(const RunView* run, uint64_t game) noexcept nogil:
    return word_at(run.data + run.layout.material_summaries, game)


cdef inline uint32_t player_of(const RunView* run, uint64_t game, Color color) noexcept nogil:
    return word_at(run.data + run.layout.players[color], game)


cdef inline uint32_t location_of(const RunView* run, uint64_t game) noexcept nogil:
    return word_at(run.data + run.layout.locations, game)


cdef inline int64_t id_of(const RunView* run, uint64_t game) noexcept nogil:
    if run.footer.id_offsets:
        game = word_at(run.data + run.layout.id_offsets, game)
    return run.footer.first_game_id + game


cdef int64_t game_with_id(const RunView* run, int64_t game_id) noexcept nogil:
    """Return the number of the view's game that has an id, or NOT_FOUND."""
    cdef uint64_t first = run.first_game
    cdef uint64_t end = run.end_game
    cdef uint64_t middle
    while first < end:
        middle = (first + end) // 2
        if id_of(run, middle) == game_id:
            return middle
        first, end = (middle + 1, end) if id_of(run, middle) < game_id else (first, middle)
    return NOT_FOUND


cdef bint take_section(uint64_t* end, uint64_t* start, uint64_t count, size_t size) noexcept nogil:
    """Take a section of the run from the end of its data, and tell whether there was enough."""
    if count > end[0] // size:
        return False
    end[0] -= count * size
    start[0] = end[0]
    return True


cdef bint lay_out_run(RunLayout* layout, const RunFooter* footer, uint64_t size) noexcept nogil:
    """Find the sections of a run of so many bytes, and tell whether its footer is sound."""
    cdef uint64_t end = size - sizeof(RunFooter)
    return (
        memcmp(footer.magic, run_magic(), 8) == 0
        and footer.checksum == checksum_of_footer(footer)
        and 0 <= footer.first_game_id < 1LL << 62
        and footer.games <= MAX_RUN_GAMES
        and footer.id_offsets in (0, footer.games)
        and 1 <= footer.key_bits <= KEY_BITS
        and footer.slot_bits <= KEY_BITS
        and <uint64_t>footer.gap_bits + bits_to_number(footer.games) <= 32
        and take_section(&end, &layout.material_logs, footer.log_bytes, 1)
        and take_section(&end, &layout.id_offsets, footer.id_offsets, sizeof(uint32_t))
        and take_section(&end, &layout.locations, footer.games, sizeof(uint32_t))
        and take_section(&end, &layout.players[<int>BLACK], footer.games, sizeof(uint32_t))
        and take_section(&end, &layout.players[<int>WHITE], footer.games, sizeof(uint32_t))
        and take_section(&end, &layout.material_summaries, footer.games, sizeof(uint32_t))
        and take_section(&end, &layout.pawn_orders, footer.games, sizeof(uint64_t))
        and take_section(&end, &layout.summaries, footer.games, sizeof(uint64_t))
        and take_section(&end, &layout.part_starts, <uint64_t>footer.parts + 1, sizeof(PartStart))
        and take_section(&end, &layout.slots, bit(footer.slot_bits), sizeof(Slot))
    )


cdef bint open_run(RunView* run, uint64_t size, uint64_t first_part, uint64_t end_part) noexcept nogil:
    """Fill in a view that has `files`, `fetch` and `data`, and tell whether the run is sound and has these parts."""
    cdef Cursor footer = NULL
    cdef uint64_t part
    if size >= sizeof(RunFooter):
        footer = run.fetch(run.files, THE_RUN, size - sizeof(RunFooter), sizeof(RunFooter) - 8)
    if footer == NULL:
        return False
    memcpy(&run.footer, footer, sizeof(RunFooter))
    if not lay_out_run(&run.layout, &run.footer, size) or not first_part <= end_part <= run.footer.parts:
        return False
    run.part_starts = run.fetch(run.files, THE_RUN, run.layout.part_starts, (end_part + 1) * sizeof(PartStart))
    if run.part_starts == NULL:
        return False
    for part in range(first_part, end_part):
        if start_of_part(run, part).game > start_of_part(run, part + 1).game:
            return False
    run.first_part, run.end_part = first_part, end_part
    run.first_game, run.end_game = start_of_part(run, first_part).game, start_of_part(run, end_part).game
    return run.end_game <= run.footer.games


cdef inline Cursor fetch_from_body(const RunView* run, uint64_t offset, uint64_t size) noexcept nogil:
    return run.fetch(run.files, THE_RUN, offset, size) if offset + size <= run.layout.slots else NULL


cdef inline Cursor bytes_within(Span file, uint64_t offset, uint64_t size) noexcept nogil:
    """Do as a Fetch, for a file that is in memory."""
    return file.start + offset if offset + size + 8 <= size_of(file) else NULL


cdef Span fetch_game(const RunView* run, uint32_t game) noexcept nogil:
    """Return the packed moves of one of the view's games, from its file. Without them, the span starts at NULL."""
    cdef uint32_t part = run.first_part
    while start_of_part(run, part + 1).game <= game:
        part += 1
    cdef Cursor at = run.fetch(run.files, THE_RUN, run.layout.locations + game * sizeof(uint32_t), sizeof(uint32_t))
    cdef uint64_t location = word_at(at, 0) if at else 0
    at = run.fetch(run.files, part, location, sizeof(uint32_t)) if at else NULL
    cdef uint64_t size = word_at(at, 0) if at else 0
    at = run.fetch(run.files, part, location + sizeof(uint32_t), size) if at else NULL
    return span(at, at + size if at else NULL)
