# Reserving columns by the last chunk's sizes. The next is likely to be like it, and a column that grows is copied.

cdef enum:
    MAX_COLUMNS = 24 + MAX_TAG_KINDS  # no fewer than GameColumns has

cdef struct SizeHints:
    size_t input_bytes
    RowCounts counts
    size_t text_bytes[TABLE_COUNT][MAX_COLUMNS]


cdef void record_sizes(SizeHints* sizes, const Rows* rows, size_t input_bytes) noexcept nogil:
    cdef size_t table, column
    sizes.input_bytes, sizes.counts = input_bytes, count_rows(rows)
    for table in range(TABLE_COUNT):
        for column in range(rows.tables[table].count):
            sizes.text_bytes[table][column] = rows.tables[table].columns[column].text_size


cdef void reserve_by_hints(Rows* rows, const SizeHints* sizes, size_t input_bytes) noexcept nogil:
    cdef size_t table, column
    if input_bytes < sizes.input_bytes // 2:
        return
    for table in range(TABLE_COUNT):
        for column in range(rows.tables[table].count if sizes.counts.rows[table] else 0):
            reserve_rows(&rows.tables[table].columns[column], sizes.counts.rows[table] * 5 // 4)
            if sizes.text_bytes[table][column]:
                reserve_text(&rows.tables[table].columns[column], sizes.text_bytes[table][column] * 5 // 4)
