# Building an index run, from packed games or from other runs.

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory

cdef enum:
    PIECE_SIZE = 1 << 19  # what is handed to the caller at a time, small enough to stay in the cache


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
        self, const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] facts,
        const uint32_t[:, ::1] players, *, bint trusted,
    ):
        cdef const Strings* games = &packed_moves.view
        cdef const char* fault = NULL
        cdef Listing listing
        cdef size_t row
        if not game_ids.shape[0] == facts.shape[0] == players.shape[1] == games.rows or players.shape[0] != 2:
            raise ValueError("the arrays differ in length")
        with nogil:
            for row in range(games.rows):
                if not fault and is_present(games, row):
                    listing.game_id, listing.facts = game_ids[row], facts[row]
                    listing.players[WHITE], listing.players[BLACK] = players[0, row], players[1, row]
                    fault = add_game(&self.encoder, &self.sorter, string_at(games, row), listing, trusted)
        check_memory(self.parts)
        if self.sorter.out_of_memory:
            raise MemoryError()
        if fault:
            raise ValueError(fault.decode())

    def finish(self, write):
        cdef const Entry* entries
        cdef int index
        check_memory(self.parts)
        with nogil:
            for index in range(BUCKETS):
                if bucket_size(&self.sorter, index) == 0:
                    continue
                entries = sort_bucket(&self.sorter, index)
                if entries == NULL:
                    raise MemoryError()
                encode_entries(&self.encoder, entries, bucket_size(&self.sorter, index))
                empty_bucket(&self.sorter, index)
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
            with PyMemoryView_FromMemory(<char*>part.text, part.text_size, PyBUF_READ) as piece:
                write(piece)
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
