# Merging runs, with one block of each in memory.

cdef enum:
    MAX_RUNS_IN_MERGE = 1 << (64 - KEY_BITS)

cdef enum MergeStep:
    MORE_TO_MERGE
    ALL_MERGED
    MERGE_MET_DAMAGE

cdef struct RunCursor:
    const RunView* run
    uint64_t first_game  # in the merged run
    uint64_t next_block
    int at
    int size
    Entry entries[BLOCK_ENTRIES]

cdef struct HeapNode:
    uint64_t key  # the next, with the cursor's number in the bits that a key leaves 0
    RunCursor* cursor

cdef struct Heap:
    HeapNode nodes[MAX_RUNS_IN_MERGE]
    size_t size


cdef inline void sift_down(Heap* heap, size_t place) noexcept nogil:
    cdef HeapNode node = heap.nodes[place]
    cdef size_t child = 2 * place + 1
    while child < heap.size:
        child += child + 1 < heap.size and heap.nodes[child + 1].key < heap.nodes[child].key
        if node.key <= heap.nodes[child].key:
            break
        heap.nodes[place] = heap.nodes[child]
        place = child
        child = 2 * place + 1
    heap.nodes[place] = node


cdef bint refill(RunCursor* cursor) noexcept nogil:
    """Read the run's next block, and return false if it is damaged. At the run's end, the size is 0."""
    cursor.at = cursor.size = 0
    if cursor.next_block < cursor.run.blocks:
        cursor.size = read_block(cursor.run, cursor.next_block, cursor.entries)
        cursor.next_block += 1
    return cursor.size >= 0


cdef const char* start_merge(Heap* heap, RunEncoder* encoder, RunCursor* cursors, size_t count) noexcept nogil:
    """List the games of each cursor's run, and fill the heap. Return what is wrong, or NULL."""
    cdef RunCursor* cursor
    cdef size_t number, game
    heap.size = 0
    for number in range(count):
        cursor = &cursors[number]
        cursor.first_game = encoder.games
        for game in range(cursor.run.footer.games):
            if not can_follow(encoder, id_of(cursor.run, game)):
                return ids_out_of_order()
            add_record(encoder, record_of(cursor.run, game))
        put_record(&encoder.parts.material_logs, cursor.run.material_logs, cursor.run.footer.log_bytes)
        if not refill(cursor):
            return damaged_block()
        if cursor.size:
            heap.nodes[heap.size] = HeapNode(cursor.entries[0].key | number, cursor)
            heap.size += 1
    for number in reversed(range(heap.size)):
        sift_down(heap, number)
    return NULL


cdef MergeStep merge_some(Heap* heap, RunEncoder* encoder, size_t enough_bytes) noexcept nogil:
    cdef HeapNode* top = heap.nodes
    cdef RunCursor* cursor
    while heap.size:
        cursor = top.cursor
        encoder.block[encoder.block_size] = cursor.entries[cursor.at]
        encoder.block[encoder.block_size].game += cursor.first_game
        encoder.block_size += 1
        cursor.at += 1
        if unlikely(cursor.at == cursor.size) and not refill(cursor):
            return MERGE_MET_DAMAGE
        if likely(cursor.size):
            top.key = cursor.entries[cursor.at].key | top.key - index_key(top.key)
        else:
            heap.size -= 1
            top[0] = heap.nodes[heap.size]
        sift_down(heap, 0)
        if unlikely(encoder.block_size == BLOCK_ENTRIES):
            flush_block(encoder, BLOCK_ENTRIES)
            encoder.block_size = 0
            if encoder.parts.blocks.text_size >= enough_bytes or encoder.parts.blocks.out_of_memory:
                return MORE_TO_MERGE
    return ALL_MERGED
