# A growing column in Arrow's memory layout.
#
# No append can fail in a way that its caller must handle: without memory it does nothing and sets
# `out_of_memory`, and the boundary raises when the column is exported.

cdef enum ColumnKind:
    NUMBER_COLUMN
    BOOLEAN_COLUMN
    LABEL_COLUMN  # an index into `labels`
    TEXT_COLUMN  # text or a blob

cdef struct Column:
    const char* name
    const char* labels  # separated by spaces
    ColumnKind kind
    size_t width  # of a value; for text, of an offset
    size_t rows
    size_t capacity
    size_t nulls
    uint8_t* values  # for text: where each row starts in `text`, and then where the last one ends
    uint8_t* present  # a byte a row, packed into bits on export
    uint8_t* text
    size_t text_size
    size_t text_capacity
    bint is_wanted
    bint out_of_memory


cdef void declare(Column* column, const char* name, ColumnKind kind, size_t width) noexcept nogil:
    memset(column, 0, sizeof(Column))
    column.name = name
    column.kind = kind
    column.width = width
    column.is_wanted = True


cdef inline void declare_number(Column* column, const char* name, size_t width) noexcept nogil:
    declare(column, name, NUMBER_COLUMN, width)


cdef inline void declare_boolean(Column* column, const char* name) noexcept nogil:
    declare(column, name, BOOLEAN_COLUMN, 1)


cdef inline void declare_text(Column* column, const char* name) noexcept nogil:
    declare(column, name, TEXT_COLUMN, sizeof(int64_t))


cdef inline void declare_label(Column* column, const char* name, const char* labels) noexcept nogil:
    declare(column, name, LABEL_COLUMN, 1)
    column.labels = labels


cdef bint resize(uint8_t** block, size_t size) noexcept nogil:
    cdef uint8_t* moved = <uint8_t*>realloc(block[0], size)
    if moved:
        block[0] = moved
    return moved != NULL


cdef bint reserve_rows(Column* column, size_t rows) noexcept nogil:
    if rows <= column.capacity:
        return True
    rows = max(rows, 2 * column.capacity, <size_t>64)
    # The slack lets any value be stored, and `present` be packed, a whole word at a time.
    if not resize(&column.values, rows * column.width + 8) or not resize(&column.present, rows + 8):
        column.out_of_memory = True
        return False
    # Rows are present until `put_null` says otherwise, which spares every other append a store.
    memset(column.present + column.capacity, 1, rows + 8 - column.capacity)
    if column.capacity == 0:
        store64(column.values, 0)
    column.capacity = rows
    return True


cdef bint reserve_text(Column* column, size_t size) noexcept nogil:
    if column.text and size <= column.text_capacity:
        return True
    size = max(size, 2 * column.text_capacity, <size_t>1024)
    if not resize(&column.text, size):
        column.out_of_memory = True
        return False
    column.text_capacity = size
    return True


cdef inline bint has_room(Column* column) noexcept nogil:
    return likely(column.rows < column.capacity) or reserve_rows(column, column.rows + 1)


cdef inline void put_number(Column* column, int64_t number) noexcept nogil:
    """Append a number. This is also for booleans and labels."""
    cdef size_t row = column.rows
    if has_room(column):
        column.rows = row + 1
        store64(column.values + row * column.width, number)


cdef inline void put_null(Column* column) noexcept nogil:
    if not has_room(column):
        return
    column.present[column.rows] = 0
    column.nulls += 1
    if column.kind == TEXT_COLUMN:
        end_text(column, column.text + column.text_size)
    else:
        put_number(column, 0)


cdef inline void put_optional(Column* column, int64_t number, bint is_present) noexcept nogil:
    cdef size_t row = column.rows
    if has_room(column):
        column.present[row] = is_present
        column.nulls += not is_present
        put_number(column, number if is_present else 0)


cdef inline void put_optional_double(Column* column, double number, bint is_present) noexcept nogil:
    put_optional(column, load64(&number), is_present)


cdef inline uint8_t* begin_text(Column* column, size_t max_bytes) noexcept nogil:
    """Return where to write the next row, before `end_text`; NULL without memory."""
    cdef size_t size = column.text_size + max_bytes
    if has_room(column) and (likely(size < column.text_capacity) or reserve_text(column, size)):
        return column.text + column.text_size
    return NULL


cdef inline void end_text(Column* column, const uint8_t* end) noexcept nogil:
    column.text_size = end - column.text
    column.rows += 1
    store64(column.values + column.rows * sizeof(int64_t), column.text_size)


cdef inline void put_bytes(Column* column, Span text) noexcept nogil:
    cdef uint8_t* out = begin_text(column, size_of(text))
    if out:
        end_text(column, write_span(out, text))


cdef inline void put_record(Column* column, const void* record, size_t size) noexcept nogil:
    """Append bytes to a text column that is used as one growing block, with no rows."""
    if likely(column.text_size + size < column.text_capacity) or reserve_text(column, column.text_size + size):
        memcpy(column.text + column.text_size, record, size)
        column.text_size += size


cdef void keep_rows(Column* column, size_t rows) noexcept nogil:
    """Forget all but the first rows."""
    while column.rows > rows:
        column.rows -= 1
        column.nulls -= not column.present[column.rows]
        column.present[column.rows] = 1
        if column.kind == TEXT_COLUMN:
            column.text_size = load64(column.values + column.rows * sizeof(int64_t))


cdef void copy_row(Column* column, size_t row, size_t to_row) noexcept nogil:
    """Copy one row of a column of numbers over another."""
    column.nulls += column.present[to_row]
    column.nulls -= column.present[row]
    column.present[to_row] = column.present[row]
    memmove(column.values + to_row * column.width, column.values + row * column.width, column.width)


cdef void add_to_each(Column* column, int64_t amount) noexcept nogil:
    """Add the amount to every row. The column must be 8 bytes wide."""
    cdef size_t row
    for row in range(column.rows):
        (<int64_t*>column.values)[row] += amount


cdef void release(Column* column) noexcept nogil:
    free(column.values)
    free(column.present)
    free(column.text)
    column.values = column.present = column.text = NULL
    column.rows = column.capacity = column.nulls = column.text_size = column.text_capacity = 0
