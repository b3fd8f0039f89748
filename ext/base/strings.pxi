# An array of texts or blobs in Arrow's layout, borrowed from the caller.

cdef struct Strings:
    size_t rows
    size_t first  # the array's offset into its buffers
    const uint8_t* present  # bits; NULL when every row is
    const int64_t* offsets
    const uint8_t* text


cdef inline bint is_present(const Strings* strings, size_t row) noexcept nogil:
    row += strings.first
    return strings.present == NULL or strings.present[row >> 3] >> (row & 7) & 1


cdef inline Span string_at(const Strings* strings, size_t row) noexcept nogil:
    row += strings.first
    return span(strings.text + strings.offsets[row], strings.text + strings.offsets[row + 1])


cdef inline Span text_or_empty(const Strings* strings, size_t row) noexcept nogil:
    return string_at(strings, row) if row < strings.rows and is_present(strings, row) else span_of(b"")
