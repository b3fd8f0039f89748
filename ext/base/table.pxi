# A struct of nothing but columns, seen as an array of them.

cdef struct Table:
    Column* columns
    size_t count


cdef inline Table as_table(void* columns, size_t size) noexcept nogil:
    return Table(<Column*>columns, size // sizeof(Column))


cdef void release_table(Table table) noexcept nogil:
    cdef size_t index
    for index in range(table.count):
        release(&table.columns[index])


cdef bint lacks_memory(Table table) noexcept nogil:
    cdef size_t index
    for index in range(table.count):
        if table.columns[index].out_of_memory:
            return True
    return False


cdef void keep_table_rows(Table table, size_t rows) noexcept nogil:
    cdef size_t index
    for index in range(table.count):
        keep_rows(&table.columns[index], rows)


cdef void pack_bits(uint8_t* flags, size_t rows) noexcept nogil:
    """Turn bytes that are 0 or 1 into bits, in place."""
    cdef size_t index
    memset(flags + rows, 0, 8)
    for index in range((rows + 7) // 8):
        flags[index] = top_bits(load64(flags + 8 * index) << 7)
