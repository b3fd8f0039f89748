# Hashing stored columns, a row at a time.

def hash_texts(BorrowedStrings texts not None, uint64_t[::1] hashes not None, *, bint skip_spaces=False):
    cdef size_t row
    check_lengths(<size_t>hashes.shape[0] == texts.view.rows)
    with nogil:
        for row in range(texts.view.rows):
            if skip_spaces:
                hashes[row] = hash_words(hashes[row], text_or_empty(&texts.view, row))
            else:
                hashes[row] = hash_text(hashes[row], text_or_empty(&texts.view, row))


def hash_numbers(const int64_t[::1] numbers not None, uint64_t[::1] hashes not None):
    cdef size_t row
    check_lengths(hashes.shape[0] == numbers.shape[0])
    with nogil:
        for row in range(<size_t>numbers.shape[0]):
            hashes[row] = mix64(mix64(hashes[row], 1), numbers[row])


def hash_tags(
    BorrowedStrings names not None, BorrowedStrings values not None, bytes wanted not None,
    uint64_t[::1] hashes not None,
):
    cdef Span lines = span_of(wanted)
    cdef size_t row
    check_lengths(<size_t>hashes.shape[0] == names.view.rows == values.view.rows)
    with nogil:
        for row in range(names.view.rows):
            hashes[row] = hash_first_tag(text_or_empty(&names.view, row), text_or_empty(&values.view, row), lines)
