# Looking a key up in an index run that is read piece by piece, for a caller that cannot map the file.

ctypedef bint (*ReadAt)(void* file, void* out, uint64_t offset, size_t size) noexcept nogil

cdef enum:
    BLOCK_ROOM = 4096  # more than the bytes of any block
    ID_PAGE_GAMES = 1024

cdef struct RunFile:
    void* file
    ReadAt read_at
    RunFooter footer
    RunLayout layout
    uint64_t id_page_start  # the first game in `id_page`
    uint64_t id_page_end
    uint32_t id_page[ID_PAGE_GAMES]


cdef bint open_run_file(RunFile* run, void* file, ReadAt read_at, uint64_t size) noexcept nogil:
    run.file, run.read_at, run.id_page_start, run.id_page_end = file, read_at, 0, 0
    return (
        size >= sizeof(RunFooter)
        and read_at(file, &run.footer, size - sizeof(RunFooter), sizeof(RunFooter))
        and lay_out_run(&run.layout, &run.footer, size)
    )


cdef inline bint read_fence(RunFile* run, uint64_t block, Fence* fence) noexcept nogil:
    return run.read_at(run.file, fence, run.layout.fences + block * sizeof(Fence), sizeof(Fence))


cdef int read_file_block(RunFile* run, uint64_t block, Fence fence, Entry* entries) noexcept nogil:
    """Read a block as if it were the first of a run in memory. Return its size, or -1."""
    cdef uint8_t data[BLOCK_ROOM + 16]  # and its fence
    cdef RunView view
    cdef size_t size = min(<uint64_t>BLOCK_ROOM, run.layout.fences - fence.offset)
    if fence.offset > run.layout.fences or not run.read_at(run.file, data, fence.offset, size):
        return -1
    fence.offset = 0
    memcpy(&data[size], &fence, sizeof(Fence))
    view.data, view.fences, view.footer = data, &data[size], run.footer
    view.footer.entries -= block * BLOCK_ENTRIES
    return read_block(&view, 0, entries)


cdef int64_t read_game_id(RunFile* run, uint64_t game) noexcept nogil:
    """Return the id of one of the run's games, or -1."""
    if not run.footer.id_offsets:
        return run.footer.first_game_id + game
    if not run.id_page_start <= game < run.id_page_end:
        run.id_page_start, run.id_page_end = game, min(game + ID_PAGE_GAMES, run.footer.games)
        if not run.read_at(run.file, run.id_page, run.layout.id_offsets + 4 * game, 4 * (run.id_page_end - game)):
            return -1
    return run.footer.first_game_id + run.id_page[game - run.id_page_start]


cdef bint put_file_arrivals(Column* arrivals, RunFile* run, uint64_t key) noexcept nogil:
    """Add a number for each game that has the key: its id times 2**16, plus the ply. Tell whether the run is sound."""
    cdef Entry entries[BLOCK_ENTRIES]
    cdef uint64_t low = 0  # becomes the last block that starts with a smaller key, if any does
    cdef uint64_t high = run.layout.blocks
    cdef uint64_t block
    cdef int64_t game_id
    cdef Fence fence
    cdef int size, index
    key = index_key(key)
    while high - low > 1:
        block = (low + high) // 2
        if not read_fence(run, block, &fence):
            return False
        low, high = (block if fence.first_key < key else low), (high if fence.first_key < key else block)
    for block in range(low, run.layout.blocks):
        size = read_file_block(run, block, fence, entries) if read_fence(run, block, &fence) else -1
        if size < 0:
            return False
        for index in range(size):
            if entries[index].key > key:
                return True
            if entries[index].key == key:
                game_id = read_game_id(run, entries[index].game)
                if game_id < 0:
                    return False
                put_number(arrivals, <uint64_t>game_id << 16 | entries[index].ply)
    return True
