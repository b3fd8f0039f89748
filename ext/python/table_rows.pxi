# Python's entry to writing a table's rows as PGN, for ingest/sources/tables.

def rows_as_text(BorrowedStrings names not None, list tags not None, BorrowedStrings movetexts not None):
    cdef OwnedColumn views = OwnedColumn(), text = OwnedColumn()
    cdef BorrowedStrings column
    cdef size_t row
    cdef tuple columns = tuple(tags)  # which keeps them alive without the GIL
    check_lengths(<size_t>len(columns) == names.view.rows)
    for column in columns:
        check_lengths(column is not None and column.view.rows == movetexts.view.rows)
        put_record(&views.column, &column.view, sizeof(Strings))
    check_memory(as_table(&views.column, sizeof(Column)))
    with nogil:
        for row in range(movetexts.view.rows):
            put_table_row(&text.column, &names.view, <const Strings*>views.column.text, &movetexts.view, row)
    return export_records(&text.column)
