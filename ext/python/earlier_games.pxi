# Python's entry to the search for novelties.

cdef class EarlierGames:
    cdef RunHits found
    cdef RunView view
    cdef const int64_t[::1] game_ids, last_days
    cdef Calendar calendar

    def __cinit__(
        self, Run run not None, games_files not None, const int64_t[::1] game_ids not None,
        const int64_t[::1] last_days not None,
    ):
        check_lengths(game_ids.shape[0] == last_days.shape[0])
        self.found, self.view = RunHits(run, games_files), run.view
        self.view.files, self.view.fetch = <void*>self.found, fetch_for_hits
        self.game_ids, self.last_days = game_ids, last_days
        self.calendar = Calendar(game_ids.shape[0], &game_ids[0], &last_days[0])

    def skip_known_plies(
        self, BorrowedStrings packed_moves not None, const int64_t[:, ::1] days not None,
        const int64_t[::1] rows not None, int64_t[::1] plies not None,
    ):
        cdef int64_t row
        self.check(packed_moves, days, rows, plies)
        for row in rows:
            plies[row] = first_new_ply(
                &self.found.hits, &self.view, &self.calendar, text_or_empty(&packed_moves.view, row), plies[row],
                Day(days[row, 0], days[row, 1]),
            )
            self.found.check(plies[row] != DAMAGED)

    def count_moves(
        self, BorrowedStrings packed_moves not None, const int64_t[:, ::1] days not None,
        const int64_t[::1] rows not None, const int64_t[::1] plies not None,
    ):
        cdef MoveCounts counts
        cdef Table table = as_table(&counts, sizeof(MoveCounts))
        cdef MoveTallies tallies = MoveTallies()
        cdef Replay game
        cdef int64_t row
        self.check(packed_moves, days, rows, plies)
        declare_number(&counts.row, b"row", 8)
        declare_text(&counts.san, b"san")
        declare_number(&counts.games, b"games", 8)
        try:
            for row in rows:
                self.found.check(
                    open_at_ply(&game, text_or_empty(&packed_moves.view, row), plies[row])
                    and put_earlier_moves(
                        &counts, &self.found.hits, &self.view, &self.calendar, &tallies.tallies, &game.board,
                        Day(days[row, 0], days[row, 1]), row,
                    )
                )
            return export_table(table)
        finally:
            release_table(table)

    cdef int check(
        self, BorrowedStrings lines, const int64_t[:, ::1] days, const int64_t[::1] rows, const int64_t[::1] plies
    ) except -1:
        cdef int64_t row
        check_lengths(<size_t>days.shape[0] == <size_t>plies.shape[0] == lines.view.rows and days.shape[1] == 2)
        for row in rows:
            check_lengths(<size_t>row < lines.view.rows)
        return 0
