# Reading and writing DuckDB's vectors, which hold one column of a chunk of rows.

cdef enum:
    INLINE_TEXT_SIZE = 12

cdef struct SqlText:  # a VARCHAR or a BLOB. One of up to INLINE_TEXT_SIZE bytes stands where `prefix` starts
    uint32_t size
    uint8_t prefix[4]
    Cursor pointer

cdef struct SqlList:
    uint64_t offset
    uint64_t size

cdef struct Input:
    const void* values
    const uint64_t* validity  # a bit for each row; NULL if every row has a value


cdef inline Input input_of(Handle chunk, size_t column) noexcept nogil:
    cdef Handle vector = duckdb.data_chunk_get_vector(chunk, column)
    return Input(duckdb.vector_get_data(vector), duckdb.vector_get_validity(vector))


cdef inline Input elements_of(Handle chunk, size_t column) noexcept nogil:
    """Return the elements of all of a column's lists."""
    cdef Handle vector = duckdb.list_vector_get_child(duckdb.data_chunk_get_vector(chunk, column))
    return Input(duckdb.vector_get_data(vector), duckdb.vector_get_validity(vector))


cdef inline bint has_value(Input column, size_t row) noexcept nogil:
    return column.validity == NULL or column.validity[row >> 6] >> (row & 63) & 1


cdef inline int32_t integer_in(Input column, size_t row) noexcept nogil:
    return (<const int32_t*>column.values)[row]


cdef inline int64_t bigint_in(Input column, size_t row) noexcept nogil:
    return (<const int64_t*>column.values)[row]


cdef inline Span text_in(Input column, size_t row) noexcept nogil:
    cdef const SqlText* text = <const SqlText*>column.values + row
    cdef Cursor start = <Cursor>text + 4 if text.size <= INLINE_TEXT_SIZE else text.pointer
    return span(start, start + text.size)


cdef inline size_t end_of_copies(Input texts, size_t first, size_t rows) noexcept nogil:
    """Return the end of the rows that are copies of one text, without reading it. Equal texts may be told apart."""
    cdef const uint64_t* halves = <const uint64_t*>texts.values
    cdef uint64_t head = halves[2 * first]
    cdef uint64_t tail = halves[2 * first + 1]
    cdef size_t end = first + 1
    cdef size_t row
    while end < rows and halves[2 * end + 1] == tail and halves[2 * end] == head:
        end += 1
    for row in range(first, end if texts.validity else 0):
        if not has_value(texts, row):
            return row
    return end


cdef uint64_t* writable_validity(Handle vector) noexcept nogil:
    duckdb.vector_ensure_validity_writable(vector)
    return duckdb.vector_get_validity(vector)


cdef inline void set_null(uint64_t* validity, size_t row, bint is_null) noexcept nogil:
    validity[row >> 6] &= ~(<uint64_t>is_null << (row & 63))


cdef inline void set_short_text(SqlText* text, uint64_t word) noexcept nogil:
    """Set a text of up to eight bytes, which are padded with zeros."""
    cdef uint64_t size = 8 - popcount(bytes_below(word, 1))
    store64(text, size | word << 32)
    store64(&text.pointer, word >> 32)


cdef void write_texts(Handle vector, const Column* column) noexcept nogil:
    """Copy texts, which must be UTF-8. DuckDB takes all their bytes as one text, and the rows point into that."""
    cdef SqlText* texts = <SqlText*>duckdb.vector_get_data(vector)
    cdef const int64_t* starts = <const int64_t*>column.values
    cdef Cursor bytes_kept = NULL
    cdef Cursor text = column.text
    cdef size_t row, start, size
    if column.text_size > INLINE_TEXT_SIZE:
        duckdb.unsafe_vector_assign_string_element_len(vector, 0, column.text, column.text_size)
        bytes_kept = texts[0].pointer
    for row in range(column.rows):
        start, size = starts[row], starts[row + 1] - starts[row]
        if likely(size > INLINE_TEXT_SIZE):
            store64(&texts[row], size | load64(text + start) << 32)
            texts[row].pointer = bytes_kept + start
        else:
            memset(&texts[row], 0, sizeof(SqlText))
            texts[row].size = size
            if size:
                memcpy(<uint8_t*>&texts[row] + 4, text + start, size)


cdef bint write_column(Handle vector, const Column* column) noexcept nogil:
    """Copy a column of texts or numbers into a vector of that type. Return false if memory ran out."""
    cdef uint64_t* validity
    cdef size_t row
    if column.out_of_memory or column.text_size >> 32:
        return False
    if column.kind == TEXT_COLUMN:
        write_texts(vector, column)
    elif column.rows:
        memcpy(duckdb.vector_get_data(vector), column.values, column.rows * column.width)
    if column.nulls:
        validity = writable_validity(vector)
        for row in range(column.rows):
            set_null(validity, row, not column.present[row])
    return True


cdef Handle create_dictionary() noexcept nogil:
    """Return room for a chunk's distinct texts. To group by them, DuckDB then hashes each once, and not each row."""
    cdef Handle text_type = create_type(span_of(b"VARCHAR"))
    cdef Handle dictionary = duckdb.create_data_chunk(&text_type, 1)
    duckdb.destroy_logical_type(&text_type)
    return dictionary


cdef inline Handle dictionary_texts(Handle dictionary) noexcept nogil:
    return duckdb.data_chunk_get_vector(dictionary, 0)


cdef void choose_from(Handle vector, Handle dictionary, Handle selection, size_t size, size_t rows) noexcept nogil:
    """Give each row the text that the selection chooses for it. This destroys the selection."""
    duckdb.data_chunk_set_size(dictionary, size)
    duckdb.vector_reference_vector(vector, dictionary_texts(dictionary))
    duckdb.slice_vector(vector, selection, rows)
    duckdb.destroy_selection_vector(selection)


cdef void use_dictionary(
    Handle vector, Handle dictionary, size_t size, const uint32_t* choices, size_t rows
) noexcept nogil:
    """Give each row the text that it chooses. The vector takes the dictionary over."""
    cdef Handle selection = duckdb.create_selection_vector(rows)
    memcpy(duckdb.selection_vector_get_data_ptr(selection), choices, rows * sizeof(uint32_t))
    choose_from(vector, dictionary, selection, size, rows)
    duckdb.destroy_data_chunk(&dictionary)


cdef Handle list_elements(Handle vector, size_t count) noexcept nogil:
    """Return the vector that holds the elements of all of a vector's lists, with room for so many."""
    duckdb.list_vector_reserve(vector, count)
    duckdb.list_vector_set_size(vector, count)
    return duckdb.list_vector_get_child(vector)
