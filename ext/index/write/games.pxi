# The games of a run that is being written, and the parts of the run that have a value for each.

cdef struct StoredGame:
    uint32_t start  # in `packed_moves`
    uint32_t header_size
    uint32_t plies

cdef struct GameSections:  # blocks of bytes, in the order of the file
    Column part_starts
    Column summaries
    Column pawn_orders
    Column material_summaries
    Column players[2]
    Column locations
    Column id_offsets
    Column material_logs

cdef struct RunGames:
    GameSections sections
    Column stored  # its records are StoredGames
    Column packed_moves  # of every game, with room to load a word at any byte
    uint32_t count
    uint32_t parts
    uint64_t positions
    int64_t first_id
    int64_t last_id
    Span file  # of the last part
    Cursor searched_to

cdef struct GameTags:
    int64_t game_id
    uint64_t summary
    uint32_t players[2]  # by colour: a hash of the FIDE id, else of the name


cdef inline const char* too_much_for_a_run() noexcept nogil:
    return b"there are too many games or moves for one index run"


cdef inline const StoredGame* stored_game(const RunGames* games, size_t game) noexcept nogil:
    return <const StoredGame*>games.stored.text + game


cdef inline Span packed_moves_of(const RunGames* games, size_t number) noexcept nogil:
    cdef const StoredGame* game = stored_game(games, number)
    cdef Cursor start = games.packed_moves.text + game.start
    return span(start, start + game.header_size + codes_size(game.plies))


cdef inline PartStart* part_start(const RunGames* games, size_t part) noexcept nogil:
    return <PartStart*>games.sections.part_starts.text + part


cdef void begin_part(RunGames* games, Span file) noexcept nogil:
    """Start a part. The last part is ended by starting another, with no games."""
    cdef PartStart start = PartStart(games.count, 0)
    put_record(&games.sections.part_starts, &start, sizeof(PartStart))
    games.file, games.searched_to = file, file.start


cdef Cursor find_stored(Span file, Span blob) noexcept nogil:
    """Return where a file first has the blob's size in 4 bytes, the blob, and 8 bytes more; NULL if it does not.

    That is how Parquet writes a plain value. Any place with these bytes serves a reader as well as the true one, so
    nothing else of the format need be understood.
    """
    cdef uint32_t size = size_of(blob)
    cdef size_t room = sizeof(uint32_t) + size + sizeof(uint64_t)
    while file.start and size_of(file) >= room:
        if <uint32_t>load64(file.start) == size and memcmp(file.start + sizeof(uint32_t), blob.start, size) == 0:
            return file.start
        file.start = <Cursor>memchr(file.start + 1, size & 0xFF, size_of(file) - 1)
    return NULL


cdef const char* add_game(RunGames* games, Span blob, GameTags tags) noexcept nogil:
    """Add a game of the last part. Return what is wrong, or NULL; a lack of memory shows in the columns."""
    cdef Replay replay
    cdef Color color
    if games.count == 0:
        games.first_id, games.last_id = tags.game_id, -1
    if tags.game_id <= games.last_id or tags.game_id - games.first_id > 0xFFFFFFFFLL:
        return b"a run's game ids must rise, and span less than 2**32"
    if not open_replay(&replay, blob) or replay.plies > MAX_PLIES:
        return damaged_moves()
    cdef Cursor found = find_stored(span(games.searched_to, games.file.end), blob)
    if found == NULL:
        return b"its packed moves are not stored plain and uncompressed"
    if games.count == MAX_RUN_GAMES or (found - games.file.start | games.packed_moves.text_size) >> 32:
        return too_much_for_a_run()
    if not reserve_text(&games.packed_moves, games.packed_moves.text_size + size_of(blob) + sizeof(uint64_t)):
        return NULL
    cdef StoredGame stored = StoredGame(games.packed_moves.text_size, replay.codes - blob.start, replay.plies)
    cdef uint32_t location = found - games.file.start
    cdef uint32_t id_offset = tags.game_id - games.first_id
    put_record(&games.stored, &stored, sizeof(StoredGame))
    put_record(&games.packed_moves, blob.start, size_of(blob))
    put_record(&games.sections.summaries, &tags.summary, sizeof(uint64_t))
    for color in range(2):
        put_record(&games.sections.players[color], &tags.players[color], sizeof(uint32_t))
    put_record(&games.sections.locations, &location, sizeof(uint32_t))
    put_record(&games.sections.id_offsets, &id_offset, sizeof(uint32_t))
    games.searched_to, games.last_id = found + sizeof(uint32_t) + size_of(blob), tags.game_id
    games.count += 1
    games.positions += replay.plies + 1
    return NULL


cdef bint add_summaries(GameSections* sections, Trace* trace) noexcept nogil:
    """Add what lets a scan pass over a game. Return false if the game is damaged."""
    cdef Column* logs = &sections.material_logs
    cdef uint64_t pawn_order = 0
    cdef int departures = 0
    cdef size_t size = 0
    if trace.is_orthodox and reserve_text(logs, logs.text_size + MAX_LOG_SIZE):
        size = write_log(logs.text + logs.text_size, &trace.start, trace.changes, trace.plies)
        logs.text_size += size
    if trace.has_standard_start:
        departures = write_pawn_order(&pawn_order, trace.moves, trace.plies)
    cdef uint32_t summary = summarize_material(size, &trace.last) | departures << DEPARTURES_FIELD
    put_record(&sections.pawn_orders, &pawn_order, sizeof(uint64_t))
    put_record(&sections.material_summaries, &summary, sizeof(uint32_t))
    return size < bit(LAST_PIECES_FIELD)
