# Building an index run, from packed games or from other runs.

cdef enum:
    PIECE_SIZE = 1 << 19  # what is handed to the caller at a time, small enough to stay in the cache

cdef const char* BAD_IDS = b"a run's game ids must rise, and span less than 2**32"


cdef const char* add_game(
    RunEncoder* encoder, Sorter* sorter, Span blob, int64_t game_id, uint64_t facts, bint is_trusted
) noexcept nogil:
    """Returns what is wrong, or NULL. A lack of memory shows in the trails."""
    cdef Column* trails = &encoder.parts.trails
    cdef PackedGame game
    cdef Entry entry
    cdef size_t gap = 0
    cdef size_t ply, size
    cdef Move move
    if not can_follow(encoder, game_id):
        return BAD_IDS
    if not unpack(&game, blob) or game.plies > MOST_PLIES:
        return BAD_MOVES
    if not reserve_text(trails, trails.text_size + TRAIL_SIZE_BOUND):
        return NULL
    cdef uint8_t* trail = begin_trail(trails.text + trails.text_size, &game.board)
    entry.game = encoder.games
    for ply in range(game.plies + 1):
        entry.key = index_key(search_key(&game.board))
        entry.ply = ply
        move = next_move(&game) if likely(ply < game.plies) else <Move>NO_MOVE
        if not is_trusted and ply < game.plies and not is_legal(&game.board, move):
            return BAD_MOVES
        entry.move = move_code(move)
        if unlikely(not add_entry(sorter, entry)):
            trails.out_of_memory = True
        if unlikely(ply == game.plies):
            break
        if likely(kind_of(move) == PLAIN):
            trail = extend_trail(trail, &gap, role_of(game.board.pieces[target_of(move)]), NO_ROLE)
        else:
            trail = extend_trail(trail, &gap, captured_by(&game.board, move), promotion_of(move))
        play_unchecked(&game.board, move)
    trail[0] = (gap + 1) << 3
    size = trail + 1 - trails.text - trails.text_size if is_orthodox(&game.board) else 0
    trails.text_size += size
    list_game(encoder, game_id, fact(facts, 0, TRAIL_SIZE_FACT) | trail_facts(size, &game.board))
    return NULL


cdef class RunWriter:
    cdef Sorter sorter
    cdef RunEncoder encoder
    cdef Table parts

    def __cinit__(self):
        cdef size_t index
        self.parts = as_table(&self.encoder.parts, sizeof(RunParts))
        for index in range(self.parts.count):
            declare_text(&self.parts.columns[index], b"")

    def __dealloc__(self):
        release_sorter(&self.sorter)
        release_table(self.parts)

    def add(
        self, const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] facts, *,
        bint trusted,
    ):
        cdef const Strings* games = &packed_moves.view
        cdef const char* fault = NULL
        cdef size_t row
        if not <size_t>game_ids.shape[0] == <size_t>facts.shape[0] == games.rows:
            raise ValueError("the arrays differ in length")
        with nogil:
            for row in range(games.rows):
                if not fault and is_present(games, row):
                    fault = add_game(
                        &self.encoder, &self.sorter, string_at(games, row), game_ids[row], facts[row], trusted
                    )
        check_memory(self.parts)
        if fault:
            raise ValueError(fault.decode())

    def finish(self, write):
        cdef const Entry* entries
        cdef Bucket* bucket
        cdef int index
        check_memory(self.parts)
        with nogil:
            for index in range(BUCKETS):
                bucket = &self.sorter.buckets[index]
                if bucket_size(bucket) == 0:
                    continue
                entries = sort_bucket(&self.sorter, bucket)
                if entries == NULL:
                    raise MemoryError()
                encode_entries(&self.encoder, entries, bucket_size(bucket))
                empty_bucket(&self.sorter, bucket)
                if self.encoder.parts.blocks.text_size >= PIECE_SIZE:
                    with gil:
                        self.hand_over(&self.encoder.parts.blocks, write)
        self.end_run(write)

    def merge(self, runs, write):
        cdef Merger merger = Merger(runs)
        cdef MergeStep taken = MORE_TO_MERGE
        merger.list_games(&self.encoder)
        check_memory(self.parts)
        while taken == MORE_TO_MERGE:
            with nogil:
                taken = merge_some(&merger.heap, &self.encoder, PIECE_SIZE)
            if taken == MERGE_MET_DAMAGE:
                raise ValueError(BAD_BLOCK.decode())
            self.hand_over(&self.encoder.parts.blocks, write)
        self.end_run(write)

    cdef int hand_over(self, Column* part, write) except -1:
        check_memory(self.parts)
        if part.text_size:
            write((<char*>part.text)[:part.text_size])
        self.encoder.handed_over += part.text_size
        part.text_size = 0
        return 0

    cdef int end_run(self, write) except -1:
        cdef RunEncoder* encoder = &self.encoder
        cdef RunFooter footer
        cdef size_t index
        if encoder.block_size:
            flush_block(encoder, encoder.block_size)
        close_tallies(encoder)
        if encoder.last_game_id - encoder.first_game_id + 1 == <int64_t>encoder.games:
            encoder.parts.id_offsets.text_size = 0
        footer.entries = encoder.entries
        footer.totals = encoder.parts.totals.text_size // sizeof(Tally)
        footer.games = encoder.games
        footer.id_offsets = encoder.parts.id_offsets.text_size // sizeof(uint32_t)
        footer.trail_bytes = encoder.parts.trails.text_size
        footer.first_game_id = encoder.first_game_id if encoder.games else 0
        memcpy(footer.magic, RUN_MAGIC, 8)
        for index in range(self.parts.count):
            self.hand_over(&self.parts.columns[index], write)
        write((<char*>&footer)[:sizeof(RunFooter)])
        encoder.block_size = encoder.entries = encoder.handed_over = encoder.games = 0
        return 0
