# Hashing stored columns, a row at a time. Databases keep these hashes, so they must never change.

cdef inline uint64_t hash_text(uint64_t key, Span text) noexcept nogil:
    cdef uint64_t last = 0
    key = mix64(key, size_of(text) + 1)
    while size_of(text) >= 8:
        key = mix64(key, load64(text.start))
        text.start += 8
    while text.end > text.start:
        text.end -= 1
        last = last << 8 | text.end[0]
    return mix64(key, last)


cdef uint64_t hash_words(uint64_t key, Span text) noexcept nogil:
    """Leaves out white space, which changes when a file is wrapped or saved another way."""
    while text.start < text.end:
        if text.start[0] > c' ':
            key = (key ^ text.start[0]) * 0x100000001B3ULL
        text.start += 1
    return mix64(key, 1)


cdef uint64_t hash_first_tag(Span names, Span values, Span wanted) noexcept nogil:
    """The hash of the first tag that is wanted and has a value, or 0."""
    cdef Span name, value, rest
    while size_of(names):
        name, value, rest = take_line(&names), take_line(&values), wanted
        while size_of(rest) and size_of(value) > 2:  # "=" comes before the value, and "?" is none
            if same_text_any_case(name, take_line(&rest)):
                return hash_text(0, span(value.start + 1, value.end))
    return 0


def hash_texts(BorrowedStrings texts not None, uint64_t[::1] hashes not None, *, bint skip_spaces=False):
    cdef size_t row
    if <size_t>hashes.shape[0] != texts.view.rows:
        raise ValueError("the arrays differ in length")
    with nogil:
        for row in range(texts.view.rows):
            if skip_spaces:
                hashes[row] = hash_words(hashes[row], text_or_empty(&texts.view, row))
            else:
                hashes[row] = hash_text(hashes[row], text_or_empty(&texts.view, row))


def hash_numbers(const int64_t[::1] numbers not None, uint64_t[::1] hashes not None):
    cdef size_t row
    if hashes.shape[0] != numbers.shape[0]:
        raise ValueError("the arrays differ in length")
    with nogil:
        for row in range(<size_t>numbers.shape[0]):
            hashes[row] = mix64(mix64(hashes[row], 1), numbers[row])


def hash_tags(
    BorrowedStrings names not None, BorrowedStrings values not None, bytes wanted not None,
    uint64_t[::1] hashes not None,
):
    cdef Span lines = span_of(wanted)
    cdef size_t row
    if not <size_t>hashes.shape[0] == names.view.rows == values.view.rows:
        raise ValueError("the arrays differ in length")
    with nogil:
        for row in range(names.view.rows):
            hashes[row] = hash_first_tag(text_or_empty(&names.view, row), text_or_empty(&values.view, row), lines)
