# The two steps of an opening book.

def book_counts(
    BorrowedStrings packed_moves not None, const int64_t[::1] results not None, const int64_t[::1] first_plies not None,
    size_t plies,
):
    cdef const Strings* games = &packed_moves.view
    cdef BookColumns columns
    cdef Table table = as_table(&columns, sizeof(BookColumns))
    cdef Memory memory = allocate(sizeof(BookCounter))
    cdef BookCounter* counter = <BookCounter*>memory.data
    cdef size_t row, slot
    check_lengths(<size_t>results.shape[0] == <size_t>first_plies.shape[0] == games.rows)
    declare_number(&columns.key, b"key", 8)
    declare_number(&columns.count, b"count", 4)
    try:
        with nogil:
            for row in range(games.rows):
                if is_present(games, row) and not count_book_moves(
                    &columns, counter, string_at(games, row), results[row], first_plies[row], plies
                ):
                    raise ValueError(damaged_moves().decode())
            for slot in range(OPEN_COUNTS):
                close_count(&columns, counter, slot)
        return export_table(table)
    finally:
        release_table(table)


def book_entries(const uint64_t[::1] keys not None, const uint32_t[::1] counts not None, int shared_bits, min_games):
    cdef OwnedColumn entries = OwnedColumn()
    cdef uint64_t fewest = min(min_games, 2**63)
    cdef bint has_memory = True
    check_lengths(counts.shape[0] == keys.shape[0])
    if not 0 <= shared_bits < 64:
        raise ValueError("a key has 64 bits")
    if keys.shape[0]:
        with nogil:
            has_memory = put_book_part(&entries.column, &keys[0], &counts[0], keys.shape[0], shared_bits, fewest)
    if not has_memory:
        raise MemoryError()
    return export_records(&entries.column)
