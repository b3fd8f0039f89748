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
    """Append eight zero bytes and return them, for a text of 1 to 7; NULL without memory."""
    cdef size_t row = column.rows
    put_number(column, 0)
    return column.values + row * sizeof(uint64_t) if likely(column.rows > row) else NULL


cdef inline bint encode_words(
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


cdef const char* encode_dictionary(
    Column* indexes, Column* words, Span values, size_t width, size_t most
) noexcept nogil:
    """Fill both columns from values of 4 or 8 bytes. Return a fault if more than `most` differ, or NULL."""
    cdef size_t rows = size_of(values) // width
    cdef Dictionary dictionary
    cdef bint all_fit
    dictionary.capacity = min(rows, most)
    if rows == 0 or not reserve_rows(indexes, rows) or not reserve_rows(words, dictionary.capacity):
        return NULL
    dictionary.slot_bits = msb(dictionary.capacity) + 2
    dictionary.words = <uint64_t*>words.values
    dictionary.slots = <uint32_t*>calloc(<size_t>1 << dictionary.slot_bits, sizeof(uint32_t))
    if dictionary.slots == NULL:
        indexes.out_of_memory = True
        return NULL
    if width == 4:
        all_fit = encode_words(&dictionary, <uint32_t*>indexes.values, values.start, rows, 4)
    else:
        all_fit = encode_words(&dictionary, <uint32_t*>indexes.values, values.start, rows, 8)
    free(dictionary.slots)
    if not all_fit:
        return b"too many different values for a dictionary"
    indexes.rows, words.rows = rows, dictionary.size
    return NULL


cdef void spell_words(Column* texts, const Column* words) noexcept nogil:
    cdef Cursor text
    cdef size_t row
    for row in range(words.rows):
        text = words.values + row * sizeof(uint64_t)
        put_bytes(texts, span(text, text + msb(load64(text) | 1) // 8 + 1))
