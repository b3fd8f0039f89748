# Arrow arrays that come in from Python.

cdef struct Strings:
    size_t rows
    size_t first  # the array's offset into its buffers
    const uint8_t* present  # bits; NULL when every row is
    const int64_t* offsets
    const uint8_t* text


cdef object as_bytes(buffer):
    """Never empty, so that it has a first byte to point at."""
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


cdef inline bint is_present(const Strings* strings, size_t row) noexcept nogil:
    row += strings.first
    return strings.present == NULL or strings.present[row >> 3] >> (row & 7) & 1


cdef inline Span string_at(const Strings* strings, size_t row) noexcept nogil:
    row += strings.first
    return span(strings.text + strings.offsets[row], strings.text + strings.offsets[row + 1])


cdef inline Span text_or_empty(const Strings* strings, size_t row) noexcept nogil:
    return string_at(strings, row) if row < strings.rows and is_present(strings, row) else span_of(b"")
