# Finding the games that share their moves with another.

def bucket_lines(
    const int64_t[::1] game_ids not None, BorrowedStrings packed_moves not None, const uint64_t[::1] players not None
):
    cdef const Strings* games = &packed_moves.view
    cdef LineColumns columns
    cdef Table table = as_table(&columns, sizeof(LineColumns))
    cdef size_t row
    check_lengths(<size_t>game_ids.shape[0] == <size_t>players.shape[0] == games.rows)
    declare_lines(&columns)
    try:
        with nogil:
            for row in range(games.rows):
                if is_present(games, row):
                    if not put_lines(&columns, game_ids[row], string_at(games, row), players[row]):
                        raise ValueError(damaged_moves().decode())
        return export_table(table)
    finally:
        release_table(table)


def shared_lines(
    const int64_t[::1] order not None, const int64_t[::1] buckets not None, const int8_t[::1] is_whole not None,
    BorrowedStrings codes not None,
):
    cdef size_t count = codes.view.rows
    check_lengths(<size_t>order.shape[0] == <size_t>buckets.shape[0] == <size_t>is_whole.shape[0] == count)
    cdef Memory is_shared = allocate(count)
    cdef Memory memory = allocate(count * sizeof(BucketLine))
    cdef BucketLine* lines = <BucketLine*>memory.data
    cdef size_t index, row, own_plies
    cdef Span own
    with nogil:
        for index in range(count):
            row = order[index]
            if row >= count:
                raise ValueError("the order has a row that does not exist")
            own = string_at(&codes.view, row)
            own_plies = 2 * size_of(own) // 3
            if codes_size(own_plies) != size_of(own) or own_plies > MAX_PLIES:
                raise ValueError(damaged_moves().decode())
            lines[index] = BucketLine(buckets[row], own.start, row, own_plies, is_whole[row])
        mark_shared_lines(is_shared.data, lines, count)
    return is_shared


def games_along(
    Run run not None, games_files not None, BorrowedStrings packed_moves not None, const int64_t[::1] results not None,
    const int64_t[::1] years not None,
):
    cdef OwnedColumn rows = OwnedColumn(8)
    cdef OwnedColumn game_ids = OwnedColumn(8)
    cdef RunHits found = RunHits(run, games_files)
    cdef RunView view = run.view
    cdef LineSearch search
    cdef Table table = as_table(&search, sizeof(LineSearch))
    cdef LineQuery query
    cdef bint is_sound = True
    cdef size_t row = 0
    check_lengths(<size_t>results.shape[0] == <size_t>years.shape[0] == packed_moves.view.rows)
    view.files, view.fetch = <void*>found, fetch_for_hits
    declare_text(&search.followers, b"")
    declare_text(&search.compared, b"")
    try:
        while is_sound and row < packed_moves.view.rows:
            query = LineQuery(text_or_empty(&packed_moves.view, row), results[row], years[row])
            is_sound = put_games_along(&game_ids.column, &search, &found.hits, &view, &query)
            for _ in range(game_ids.column.rows - rows.column.rows):
                put_number(&rows.column, row)
            row += 1
        if found.error:
            raise found.error
        if hits_lack_memory(&found.hits) or lacks_memory(table):
            raise MemoryError()
        check_run(is_sound)
        return export_column(&rows.column), export_column(&game_ids.column)
    finally:
        release_table(table)
