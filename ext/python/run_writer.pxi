# Building an index run from files of games.

from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory

cdef enum:
    PIECE_SIZE = 1 << 19  # what is handed to the caller at a time, small enough to stay in the cache


cdef class RunWriter:
    cdef RunEncoder encoder
    cdef Table sections
    cdef Column* other_columns[10]
    cdef object games_file  # of the part that is being added

    def __cinit__(self):
        cdef RunEncoder* encoder = &self.encoder
        cdef Column* column
        cdef size_t index
        self.sections = as_table(&encoder.games.sections, sizeof(GameSections))
        self.other_columns = [
            &encoder.games.stored, &encoder.games.packed_moves, &encoder.body, &encoder.slots,
            &encoder.positions.numbers, &encoder.positions.entries, &encoder.lists.headers, &encoder.lists.entries,
            &encoder.lists.outcomes, &encoder.lists.outcome_numbers,
        ]
        for index in range(self.sections.count):
            declare_text(&self.sections.columns[index], b"")
        for column in self.other_columns:
            declare_text(column, b"")

    def __dealloc__(self):
        cdef Column* column
        release_sorter(&self.encoder.sorter)
        release_table(self.sections)
        for column in self.other_columns:
            release(column)

    cdef int check(self, const char* fault) except -1:
        cdef Column* column
        check_memory(self.sections)
        for column in self.other_columns:
            if column.out_of_memory or self.encoder.sorter.out_of_memory:
                raise MemoryError()
        return raise_fault(fault)

    def begin_part(self, const uint8_t[::1] games_file not None):
        self.games_file = games_file
        begin_part(&self.encoder.games, span_of_view(games_file))
        self.encoder.games.parts += 1

    def add(
        self, const int64_t[::1] game_ids, BorrowedStrings packed_moves not None, const int64_t[::1] summaries,
        const uint32_t[:, ::1] players,
    ):
        cdef const Strings* games = &packed_moves.view
        cdef const char* fault = NULL
        cdef GameTags tags
        cdef size_t row
        check_lengths(game_ids.shape[0] == summaries.shape[0] == players.shape[1] == games.rows)
        check_lengths(players.shape[0] == 2)
        if self.games_file is None:
            raise ValueError("no part has been begun")
        with nogil:
            for row in range(games.rows):
                if not fault and is_present(games, row):
                    tags.game_id, tags.summary = game_ids[row], summaries[row]
                    tags.players[WHITE], tags.players[BLACK] = players[0, row], players[1, row]
                    fault = add_game(&self.encoder.games, string_at(games, row), tags)
        self.check(fault)

    def finish(self, write, *, int key_bits, uint64_t pass_positions, bint checks_moves):
        cdef RunEncoder* encoder = &self.encoder
        cdef const char* fault = NULL
        cdef size_t bucket, index
        if not 1 <= key_bits <= KEY_BITS or pass_positions < 1:
            raise ValueError("the keys or the passes are of an impossible size")
        cdef size_t passes = encoder.games.positions // pass_positions + 1
        cdef size_t buckets = (BUCKETS + passes - 1) // passes
        begin_body(encoder, key_bits)
        self.games_file = None
        for bucket in range(BUCKETS):
            self.check(fault)
            with nogil:
                if bucket % buckets == 0 and not fill_buckets(encoder, bucket, buckets, checks_moves):
                    fault = damaged_moves()
            self.check(fault)
            with nogil:
                fault = encode_bucket(encoder, bucket)
            if encoder.body.text_size >= PIECE_SIZE:
                self.write_out(&encoder.body, write)
        self.check(fault if fault else end_body(encoder))
        self.write_out(&encoder.body, write)
        self.write_out(&encoder.slots, write)
        for index in range(self.sections.count):
            self.write_out(&self.sections.columns[index], write)
        write((<char*>&encoder.footer)[:sizeof(RunFooter)])
        encoder.bytes_written = 0

    cdef int write_out(self, Column* column, write) except -1:
        if column.text_size:
            with PyMemoryView_FromMemory(<char*>column.text, column.text_size, PyBUF_READ) as piece:
                write(piece)
        self.encoder.bytes_written += column.text_size
        column.text_size = 0
        return 0
