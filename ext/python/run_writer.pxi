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
        self, const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] summaries,
        const uint32_t[:, ::1] players, *, bint trusted,
    ):
        cdef const Strings* games = &packed_moves.view
        cdef const char* fault = NULL
        cdef GameRecord record
        cdef size_t row
        check_lengths(game_ids.shape[0] == summaries.shape[0] == players.shape[1] == games.rows)
        check_lengths(players.shape[0] == 2)
        with nogil:
            for row in range(games.rows):
                if not fault and is_present(games, row):
                    record.game_id, record.summary = game_ids[row], summaries[row]
                    record.players[WHITE], record.players[BLACK] = players[0, row], players[1, row]
                    fault = add_game(&self.encoder, &self.sorter, string_at(games, row), record, trusted)
        check_memory(self.parts)
        if self.sorter.out_of_memory:
            raise MemoryError()
        raise_fault(fault)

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
                        self.write_part(&self.encoder.parts.blocks, write)
        self.end_run(write)

    def merge(self, runs, write):
        cdef list held = list(runs)
        cdef MergeStep taken = MORE_TO_MERGE
        cdef Heap heap
        cdef size_t number
        if len(held) > MAX_RUNS_IN_MERGE:
            raise ValueError("there are too many runs to merge at once")
        cdef Memory memory = allocate(len(held) * sizeof(RunCursor))
        cdef RunCursor* cursors = <RunCursor*>memory.data
        for number in range(len(held)):
            cursors[number].run = &(<Run?>held[number]).view
        raise_fault(start_merge(&heap, &self.encoder, cursors, len(held)))
        check_memory(self.parts)
        while taken == MORE_TO_MERGE:
            with nogil:
                taken = merge_some(&heap, &self.encoder, PIECE_SIZE)
            check_blocks(taken != MERGE_MET_DAMAGE)
            self.write_part(&self.encoder.parts.blocks, write)
        self.end_run(write)

    cdef int write_part(self, Column* part, write) except -1:
        check_memory(self.parts)
        if part.text_size:
            with PyMemoryView_FromMemory(<char*>part.text, part.text_size, PyBUF_READ) as piece:
                write(piece)
        self.encoder.bytes_written += part.text_size
        part.text_size = 0
        return 0

    cdef int end_run(self, write) except -1:
        cdef RunFooter footer = close_run(&self.encoder)
        cdef size_t index
        for index in range(self.parts.count):
            self.write_part(&self.parts.columns[index], write)
        write((<char*>&footer)[:sizeof(RunFooter)])
        self.encoder.bytes_written = 0
        return 0
