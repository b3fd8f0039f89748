# Building an index run from packed games.

cdef enum:
    BLOCK_SIZE_BOUND = 4 + BLOCK_ENTRIES * 17 + 8
    PIECE_SIZE = 1 << 19  # what is handed to the caller at a time, small enough to stay in the cache

cdef struct BitWriter:
    uint8_t* out
    uint64_t pending
    unsigned int pending_bits  # fewer than 8

cdef struct RunEncoder:
    Entry block[BLOCK_ENTRIES + 1]
    size_t block_size
    uint64_t entries
    uint64_t handed_over  # bytes
    Column piece  # a row a block
    Column fences


cdef inline void write_bits(BitWriter* writer, uint64_t value, unsigned int width) noexcept nogil:
    """`value` must fit in `width` bits, which is at most MOST_FIELD_BITS."""
    cdef unsigned int bits = writer.pending_bits + width
    writer.pending |= value << writer.pending_bits
    store64(writer.out, writer.pending)
    writer.out += bits >> 3
    writer.pending >>= bits & 56
    writer.pending_bits = bits & 7


cdef inline uint8_t width_of(uint64_t value) noexcept nogil:
    return msb(value) + 1 if value else 0


cdef BlockWidths measure_block(const Entry* entries, size_t size) noexcept nogil:
    cdef BlockWidths widths
    cdef uint64_t steps = 0
    cdef Entry any_bits = entries[0]
    cdef size_t index
    for index in range(1, size):
        steps |= entries[index].key - entries[index - 1].key
        any_bits.game |= entries[index].game
        any_bits.ply |= entries[index].ply
        any_bits.move |= entries[index].move
    widths.key_step = width_of(steps)
    widths.game = width_of(any_bits.game)
    widths.ply = width_of(any_bits.ply)
    widths.move = width_of(any_bits.move)
    return widths


cdef uint8_t* write_block(uint8_t* out, const Entry* entries, size_t size) noexcept nogil:
    cdef BlockWidths widths = measure_block(entries, size)
    cdef BitWriter writer = BitWriter(out + sizeof(BlockWidths), 0, 0)
    cdef uint64_t key = entries[0].key
    cdef unsigned int low_width = min(widths.key_step, <uint8_t>32)
    cdef uint64_t key_step, head
    cdef unsigned int if_new
    cdef Entry entry
    cdef size_t index
    memcpy(out, &widths, sizeof(BlockWidths))
    for index in range(size):
        entry = entries[index]
        key_step = entry.key - key
        key = entry.key
        if_new = -<unsigned int>(key_step != 0)
        head = (<uint64_t>entry.move << widths.ply | entry.ply) << 1 | if_new & 1
        write_bits(&writer, head, 1 + widths.ply + widths.move)
        write_bits(&writer, entry.game, widths.game)
        if likely(widths.key_step <= MOST_FIELD_BITS):
            write_bits(&writer, key_step, widths.key_step & if_new)
        else:
            write_bits(&writer, key_step & 0xFFFFFFFFULL, low_width & if_new)
            write_bits(&writer, key_step >> 32, (widths.key_step - low_width) & if_new)
    return writer.out + (writer.pending_bits > 0)


cdef void flush_block(RunEncoder* encoder, size_t size) noexcept nogil:
    cdef Fence fence = Fence(encoder.block[0].key, encoder.handed_over + encoder.piece.text_size)
    cdef uint8_t* out = begin_text(&encoder.piece, BLOCK_SIZE_BOUND)
    if out:
        end_text(&encoder.piece, write_block(out, encoder.block, size))
    put_bytes(&encoder.fences, span(<Cursor>&fence, <Cursor>(&fence + 1)))
    encoder.entries += size


cdef void encode_entries(RunEncoder* encoder, const Entry* entries, size_t size) noexcept nogil:
    """Leaves out each return of a game to a position. Equal keys must all come in one call."""
    cdef size_t filled = encoder.block_size
    cdef Entry last = entries[0]
    cdef size_t index
    last.key += 1
    for index in range(size):
        encoder.block[filled] = entries[index]
        filled += (entries[index].key != last.key) | (entries[index].game != last.game)
        last = entries[index]
        if unlikely(filled == BLOCK_ENTRIES):
            flush_block(encoder, filled)
            filled = 0
    encoder.block_size = filled


cdef enum Added:
    ADDED
    BLOB_IS_DAMAGED
    NO_MEMORY


cdef Added add_game(Sorter* sorter, Span blob, uint32_t number, bint is_trusted) noexcept nogil:
    cdef PackedGame game
    cdef Entry entry
    cdef size_t ply
    if not unpack(&game, blob) or game.plies > MOST_PLIES:
        return BLOB_IS_DAMAGED
    entry.game = number
    for ply in range(game.plies + 1):
        entry.key = search_key(&game.board)
        entry.ply = ply
        entry.move = next_move(&game) if likely(ply < game.plies) else <Move>NO_MOVE
        if unlikely(not add_entry(sorter, entry)):
            return NO_MEMORY
        if unlikely(ply == game.plies):
            break
        if not is_trusted and not is_legal(&game.board, entry.move):
            return BLOB_IS_DAMAGED
        play_unchecked(&game.board, entry.move)
    return ADDED


cdef class RunWriter:
    """Collects games' positions and writes them as one run. It can be used again, and is faster then."""

    cdef Sorter sorter
    cdef RunEncoder encoder
    cdef int64_t first_game_id, last_game_id
    cdef bint has_games

    def __cinit__(self):
        declare_text(&self.encoder.piece, b"piece")
        declare_text(&self.encoder.fences, b"fences")

    def __dealloc__(self):
        release_sorter(&self.sorter)
        release(&self.encoder.piece)
        release(&self.encoder.fences)

    def add(self, const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, *, bint trusted):
        cdef const Strings* games = &packed_moves.view
        cdef Added added = ADDED
        cdef size_t row
        if <size_t>game_ids.shape[0] != games.rows:
            raise ValueError("the arrays differ in length")
        for row in range(games.rows):
            if not self.has_games:
                self.first_game_id = game_ids[row]
            elif not self.last_game_id < game_ids[row] <= self.first_game_id + 0xFFFFFFFFLL:
                raise ValueError("a run's game ids must rise, and span less than 2**32")
            self.has_games = True
            self.last_game_id = game_ids[row]
        with nogil:
            for row in range(games.rows):
                if added == ADDED and is_present(games, row):
                    added = add_game(&self.sorter, string_at(games, row), game_ids[row] - self.first_game_id, trusted)
        if added == NO_MEMORY:
            raise MemoryError()
        if added == BLOB_IS_DAMAGED:
            raise ValueError(BAD_MOVES.decode())

    cdef int hand_over(self, Column* column, write) except -1:
        check_memory(as_table(column, sizeof(Column)))
        if column.text_size:
            write((<char*>column.text)[:column.text_size])
        self.encoder.handed_over += column.text_size
        keep_rows(column, 0)
        return 0

    def finish(self, write):
        cdef RunEncoder* encoder = &self.encoder
        cdef const Entry* entries
        cdef Bucket* bucket
        cdef RunFooter footer
        cdef int index
        with nogil:
            for index in range(BUCKETS):
                bucket = &self.sorter.buckets[index]
                if bucket_size(bucket) == 0:
                    continue
                entries = sort_bucket(&self.sorter, bucket)
                if entries == NULL:
                    raise MemoryError()
                encode_entries(encoder, entries, bucket_size(bucket))
                empty_bucket(&self.sorter, bucket)
                if encoder.piece.text_size >= PIECE_SIZE:
                    with gil:
                        self.hand_over(&encoder.piece, write)
            if encoder.block_size:
                flush_block(encoder, encoder.block_size)
        self.hand_over(&encoder.piece, write)
        self.hand_over(&encoder.fences, write)
        footer.entries = encoder.entries
        footer.first_game_id = self.first_game_id
        memcpy(footer.magic, RUN_MAGIC, 8)
        write((<char*>&footer)[:sizeof(RunFooter)])
        encoder.block_size = encoder.entries = encoder.handed_over = 0
        self.has_games = False
