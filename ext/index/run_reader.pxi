# Looking a key up in an index run. The run's bytes are not trusted.

cdef struct RunView:
    Cursor data
    uint64_t blocks_size  # the fences start here
    uint64_t blocks
    RunFooter footer

cdef struct BitReader:
    Cursor data
    uint64_t position
    uint64_t size  # in bits; a whole word can be loaded at any position up to this

cdef struct ArrivalColumns:
    Column game_id
    Column ply


cdef inline uint64_t read_bits(BitReader* reader, unsigned int width) noexcept nogil:
    """`width` is at most 32. Past the end the bits are meaningless, which `position` shows."""
    cdef uint64_t position = min(reader.position, reader.size)
    reader.position += width
    return load64(reader.data + (position >> 3)) >> (position & 7) & (bit(width) - 1)


cdef inline Fence fence_at(const RunView* run, uint64_t block) noexcept nogil:
    cdef Cursor at = run.data + run.blocks_size + block * sizeof(Fence)
    return Fence(load64(at), load64(at + 8))


cdef bint open_run(RunView* run, Span data) noexcept nogil:
    if size_of(data) < sizeof(RunFooter):
        return False
    cdef uint64_t size = size_of(data) - sizeof(RunFooter)
    memcpy(&run.footer, data.start + size, sizeof(RunFooter))
    run.blocks = blocks_for(run.footer.entries)
    if memcmp(run.footer.magic, RUN_MAGIC, 8) or run.blocks > size // sizeof(Fence):
        return False
    run.data = data.start
    run.blocks_size = size - run.blocks * sizeof(Fence)
    return 0 <= run.footer.first_game_id < 1LL << 62


cdef int read_block(const RunView* run, uint64_t block, Entry* entries) noexcept nogil:
    """Returns how many entries there are, or -1 if the block is damaged."""
    cdef Fence fence = fence_at(run, block)
    cdef int size = min(run.footer.entries - block * BLOCK_ENTRIES, <uint64_t>BLOCK_ENTRIES)
    cdef BlockWidths widths
    cdef int index
    if fence.offset > run.blocks_size or run.blocks_size - fence.offset < sizeof(BlockWidths):
        return -1
    memcpy(&widths, run.data + fence.offset, sizeof(BlockWidths))
    if widths.key_step > 64 or widths.game > 32 or widths.ply > 16 or widths.move > 16:
        return -1
    cdef BitReader reader = BitReader(run.data, 8 * (fence.offset + sizeof(BlockWidths)), 8 * run.blocks_size)
    cdef unsigned int low_width = min(widths.key_step, <uint8_t>32)
    cdef uint64_t key = fence.first_key
    cdef bint is_new
    for index in range(size):
        is_new = read_bits(&reader, 1)
        entries[index].ply = read_bits(&reader, widths.ply)
        entries[index].move = read_bits(&reader, widths.move)
        entries[index].game = read_bits(&reader, widths.game)
        if is_new:
            key += read_bits(&reader, low_width)
            key += read_bits(&reader, widths.key_step - low_width) << 32
        entries[index].key = key
    return size if reader.position <= reader.size else -1


cdef inline bint comes_before(uint64_t key, uint64_t bound, bint or_equal) noexcept nogil:
    return key < bound or (or_equal and key == bound)


cdef int64_t entries_before(const RunView* run, uint64_t key, bint or_equal) noexcept nogil:
    """How many entries have a smaller key; -1 if the run is damaged. The fences leave one block to read."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t low = 0
    cdef uint64_t high = run.blocks
    cdef uint64_t middle
    while low < high:
        middle = (low + high) // 2
        if comes_before(fence_at(run, middle).first_key, key, or_equal):
            low = middle + 1
        else:
            high = middle
    if low == 0:
        return 0
    cdef int size = read_block(run, low - 1, entries)
    if size < 0:
        return -1
    while size and not comes_before(entries[size - 1].key, key, or_equal):
        size -= 1
    return (low - 1) * BLOCK_ENTRIES + size


cdef bint put_arrivals(ArrivalColumns* arrivals, const RunView* run, uint64_t first, uint64_t end) noexcept nogil:
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t rank
    for rank in range(first, end):
        if (rank == first or rank % BLOCK_ENTRIES == 0) and read_block(run, rank // BLOCK_ENTRIES, entries) < 0:
            return False
        put_number(&arrivals.game_id, run.footer.first_game_id + entries[rank % BLOCK_ENTRIES].game)
        put_number(&arrivals.ply, entries[rank % BLOCK_ENTRIES].ply)
    return True


cdef class Run:
    """An index run, read in place."""

    cdef const uint8_t[::1] data
    cdef RunView view

    def __cinit__(self, const uint8_t[::1] data):
        self.data = data
        if not data.shape[0] or not open_run(&self.view, span(&data[0], &data[0] + data.shape[0])):
            raise ValueError("it is not an index run")

    cdef (int64_t, int64_t) ranks_of(self, uint64_t key) except *:
        cdef int64_t first, end
        with nogil:
            first = entries_before(&self.view, key, False)
            end = entries_before(&self.view, key, True)
        if not 0 <= first <= end:
            raise ValueError("a block is damaged")
        return first, end

    def count(self, int64_t key):
        first, end = self.ranks_of(key)
        return end - first

    def arrivals(self, int64_t key, limit=None):
        cdef ArrivalColumns arrivals
        cdef Table table = as_table(&arrivals, sizeof(ArrivalColumns))
        cdef int64_t first, end
        cdef bint is_sound
        first, end = self.ranks_of(key)
        if limit is not None and limit < end - first:
            end = first + max(limit, 0)
        declare_number(&arrivals.game_id, b"game_id", 8)
        declare_number(&arrivals.ply, b"ply", 4)
        try:
            with nogil:
                is_sound = put_arrivals(&arrivals, &self.view, first, end)
            if not is_sound:
                raise ValueError("a block is damaged")
            return export_table(table)
        finally:
            release_table(table)
