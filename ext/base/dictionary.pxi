# Numbers and moves' texts as dictionaries. Each fits in a word, so this is several times faster than a general
# hash table.

cdef enum:
    MAX_DICTIONARY_ROWS = 1 << 30
    MAX_MOVE_TEXTS = 1 << 16

cdef struct Dictionary:
    uint64_t* words  # in order of their first coming
    size_t size
    size_t capacity
    uint32_t* slots  # numbers of words. An empty one stands for the first, so a hit takes one comparison
    int slot_bits


cdef inline uint8_t* add_word_row(Column* column) noexcept nogil:
    """Eight zero bytes, for a text of 1 to 7; NULL without memory."""
    cdef size_t row = column.rows
    put_number(column, 0)
    return column.values + row * sizeof(uint64_t) if likely(column.rows > row) else NULL


cdef inline bint number_words_of_width(
    Dictionary* dictionary, uint32_t* indexes, Cursor values, size_t rows, size_t width
) noexcept nogil:
    cdef uint64_t* words = dictionary.words
    cdef uint32_t* slots = dictionary.slots
    cdef int shift = 64 - dictionary.slot_bits
    cdef uint64_t word = 0
    cdef size_t row, slot
    memcpy(&word, values, width)
    words[0], dictionary.size = word, 1
    for row in range(rows):
        memcpy(&word, values + row * width, width)
        slot = (word ^ word >> 32) * 0x9E3779B97F4A7C15ULL >> shift
        while unlikely(words[slots[slot]] != word):
            if slots[slot]:
                slot = (slot + 1) % (<size_t>1 << dictionary.slot_bits)
            elif dictionary.size == dictionary.capacity:
                return False
            else:
                slots[slot], words[dictionary.size] = dictionary.size, word
                dictionary.size += 1
        indexes[row] = slots[slot]
    return True


cdef int number_words(Column* indexes, Column* words, const uint8_t[::1] values, size_t width, size_t most) except -1:
    """`values` are 4 or 8 bytes wide, and at most `most` may differ."""
    cdef size_t rows = values.shape[0] // width
    cdef Dictionary dictionary
    cdef bint all_fit
    if rows == 0:
        return 0
    dictionary.capacity = min(rows, most)
    dictionary.slot_bits = msb(dictionary.capacity) + 2
    if not reserve_rows(indexes, rows) or not reserve_rows(words, dictionary.capacity):
        raise MemoryError()
    dictionary.words = <uint64_t*>words.values
    dictionary.slots = <uint32_t*>calloc(<size_t>1 << dictionary.slot_bits, sizeof(uint32_t))
    if dictionary.slots == NULL:
        raise MemoryError()
    with nogil:
        if width == 4:
            all_fit = number_words_of_width(&dictionary, <uint32_t*>indexes.values, &values[0], rows, 4)
        else:
            all_fit = number_words_of_width(&dictionary, <uint32_t*>indexes.values, &values[0], rows, 8)
    free(dictionary.slots)
    if not all_fit:
        raise ValueError("too many different values for a dictionary")
    indexes.rows, words.rows = rows, dictionary.size
    return 0


cdef void spell_words(Column* texts, const Column* words) noexcept nogil:
    cdef Cursor text
    cdef size_t row
    for row in range(words.rows):
        text = words.values + row * sizeof(uint64_t)
        put_bytes(texts, span(text, text + msb(load64(text) | 1) // 8 + 1))


def as_dictionary(const uint8_t[::1] values not None, size_t width=8, *, bint are_moves):
    cdef Column columns[3]
    if width != 4 and width != 8:
        raise ValueError("values must be 4 or 8 bytes wide")
    declare_number(&columns[0], b"indexes", 4)
    declare_number(&columns[1], b"words", 8)
    declare_text(&columns[2], b"texts")
    try:
        number_words(&columns[0], &columns[1], values, width, MAX_MOVE_TEXTS if are_moves else MAX_DICTIONARY_ROWS)
        if are_moves:
            spell_words(&columns[2], &columns[1])
        return export_column(&columns[0]), export_column(&columns[1 + are_moves])
    finally:
        release_table(as_table(columns, sizeof(columns)))
