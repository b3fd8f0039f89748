# A struct of nothing but columns, seen as an array of them, and how it reaches Python without a copy.

from cpython.buffer cimport PyBuffer_FillInfo

cdef struct Table:
    Column* columns
    size_t count


cdef inline Table as_table(void* columns, size_t size) noexcept nogil:
    cdef Table table
    table.columns = <Column*>columns
    table.count = size // sizeof(Column)
    return table


cdef void release_table(Table table) noexcept nogil:
    cdef size_t index
    for index in range(table.count):
        release(&table.columns[index])


cdef void keep_table_rows(Table table, size_t rows) noexcept nogil:
    cdef size_t index
    for index in range(table.count):
        keep_rows(&table.columns[index], rows)


cdef int check_memory(Table table) except -1:
    cdef size_t index
    for index in range(table.count):
        if table.columns[index].out_of_memory:
            raise MemoryError()
    return 0


cdef int want_only(Table table, names) except -1:
    cdef size_t index
    for index in range(table.count):
        table.columns[index].is_wanted = table.columns[index].name.decode() in names
    return 0


cdef class Memory:
    """Owns a block from malloc and lends it through the buffer protocol."""

    cdef uint8_t* data
    cdef size_t size

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.data, self.size, 1, flags)

    def __dealloc__(self):
        free(self.data)


cdef Memory adopt(uint8_t** block, size_t size):
    cdef Memory memory = Memory()
    memory.data = block[0]
    memory.size = size
    block[0] = NULL
    return memory


cdef Memory export_records(Column* column):
    """Hand over what `put_record` gathered, leaving the column empty."""
    cdef Memory memory = None
    if not column.out_of_memory and reserve_text(column, 1):
        memory = adopt(&column.text, column.text_size)
    release(column)
    if memory is None:
        raise MemoryError()
    return memory


cdef void pack_bits(uint8_t* flags, size_t rows) noexcept nogil:
    """Turn bytes that are 0 or 1 into bits, in place."""
    cdef size_t index
    memset(flags + rows, 0, 8)
    for index in range((rows + 7) // 8):
        flags[index] = top_bits(load64(flags + 8 * index) << 7)


cdef tuple export_column(Column* column):
    """Hand the memory over as a RawColumn, leaving the column empty."""
    cdef size_t rows = column.rows
    cdef size_t nulls = column.nulls
    cdef bint is_text = column.kind == TEXT_COLUMN
    if column.out_of_memory or not reserve_rows(column, 1) or (is_text and not reserve_text(column, 1)):
        raise MemoryError()
    cdef size_t size = (rows + is_text) * column.width
    with nogil:
        if nulls:
            pack_bits(column.present, rows)
        if column.kind == BOOLEAN_COLUMN:
            pack_bits(column.values, rows)
            size = (rows + 7) // 8
    buffers = [adopt(&column.present, (rows + 7) // 8) if nulls else None, adopt(&column.values, size)]
    if is_text:
        buffers.append(adopt(&column.text, column.text_size))
    release(column)
    bits = 1 if column.kind == BOOLEAN_COLUMN else 8 * column.width
    return rows, nulls, bits, buffers, column.labels.decode().split() if column.labels else None


cdef dict export_table(Table table):
    cdef size_t index
    cdef dict exported = {}
    for index in range(table.count):
        if table.columns[index].is_wanted:
            exported[table.columns[index].name.decode()] = export_column(&table.columns[index])
    return exported


cdef list column_values(const Column* column):
    """Python values, for callers that do not load pyarrow. Not for doubles, booleans or blobs."""
    cdef list values = []
    cdef size_t row
    cdef int unused_bits = 64 - 8 * column.width
    cdef int64_t number
    labels = column.labels.decode().split() if column.labels else None
    for row in range(column.rows):
        number = <int64_t>(load64(column.values + row * column.width) << unused_bits) >> unused_bits
        if not column.present[row]:
            values.append(None)
        elif column.kind == TEXT_COLUMN:
            values.append((<char*>column.text)[number:(<int64_t*>column.values)[row + 1]].decode())
        else:
            values.append(labels[number] if labels else number)
    return values
