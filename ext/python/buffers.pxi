# Passing columns to Python and taking arrays from it, without copies.

from cpython.buffer cimport PyBuffer_FillInfo


cdef int check_memory(Table table) except -1:
    if lacks_memory(table):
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


cdef Memory allocate(size_t size):
    """Return a block of zeros."""
    cdef uint8_t* block = <uint8_t*>calloc(size + 1, 1)
    if block == NULL:
        raise MemoryError()
    return adopt(&block, size)


cdef Memory adopt(uint8_t** block, size_t size):
    cdef Memory memory = Memory()
    memory.data = block[0]
    memory.size = size
    block[0] = NULL
    return memory


cdef class OwnedColumn:
    """A column of numbers so many bytes wide, or else of text. It is freed with this object, whatever is raised."""

    cdef Column column

    def __cinit__(self, size_t width=0):
        declare(&self.column, b"", NUMBER_COLUMN if width else TEXT_COLUMN, width or sizeof(int64_t))

    def __dealloc__(self):
        release(&self.column)


cdef Memory export_records(Column* column):
    """Hand over what `put_record` gathered, leaving the column empty."""
    if column.out_of_memory or not reserve_text(column, 1):
        raise MemoryError()
    cdef Memory memory = adopt(&column.text, column.text_size)
    release(column)
    return memory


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
    """Return Python values, for callers that do not load pyarrow. Not for doubles, booleans or blobs."""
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


cdef object as_bytes(buffer):
    """Return a view of the bytes that is never empty, so that it has a first byte to point at."""
    view = memoryview(b"" if buffer is None else buffer)
    return view.cast("B") if view.nbytes else b"\0"


cdef class BorrowedStrings:
    """A large_string or large_binary array's buffers, checked once so that kernels may trust them."""

    cdef Strings view
    cdef const uint8_t[::1] present, offsets, text

    def __cinit__(self, size_t rows, size_t first, present, offsets, text):
        cdef size_t row
        self.present = as_bytes(present)
        self.offsets = as_bytes(offsets)
        self.text = as_bytes(text)
        if rows == 0:
            return
        if <size_t>self.offsets.shape[0] // 8 <= first + rows:
            raise ValueError("the array has too few offsets")
        if present is not None and 8 * <size_t>self.present.shape[0] < first + rows:
            raise ValueError("the array has too few validity bits")
        if present is not None:
            self.view.present = &self.present[0]
        self.view.offsets = <const int64_t*>&self.offsets[0]
        self.view.text = &self.text[0]
        for row in range(first, first + rows):
            if not 0 <= self.view.offsets[row] <= self.view.offsets[row + 1] <= self.text.shape[0]:
                raise ValueError("the array's offsets point outside its data")
        self.view.first = first
        self.view.rows = rows


cdef inline Span span_of_bytes(bytes text):
    """Borrow the bytes, which must outlive the span."""
    cdef Cursor start = text
    return span(start, start + len(text))


cdef inline Span span_of_view(const uint8_t[::1] view) noexcept nogil:
    return span(&view[0], &view[0] + view.shape[0]) if view.shape[0] else span_of(b"")


cdef str text_of(Span text):
    return (<const char*>text.start)[:size_of(text)].decode()


cdef int check_lengths(bint are_equal) except -1:
    if not are_equal:
        raise ValueError("the arrays differ in length")
    return 0


cdef int raise_fault(const char* fault) except -1:
    """Raise what the core has found wrong, unless that is NULL."""
    if fault:
        raise ValueError(fault.decode())
    return 0
