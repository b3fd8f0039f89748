# Moves' texts as Arrow dictionaries. Each fits in a word, so this is several times faster than a general hash table.

cdef enum:
    WORD_SLOT_BITS = 16  # room for every text that a move can have

cdef struct WordSlot:
    uint64_t word
    uint64_t number  # its row in the dictionary


cdef inline uint8_t* add_word_row(Column* column) noexcept nogil:
    """Eight zero bytes, for a text of 1 to 7; NULL without memory."""
    cdef size_t row = column.rows
    put_number(column, 0)
    return column.values + row * sizeof(uint64_t) if likely(column.rows > row) else NULL


cdef bint number_words(Column* indexes, Column* texts, const uint8_t[::1] words, WordSlot* slots) noexcept nogil:
    """False unless there is room for all the different ones."""
    cdef size_t rows = words.shape[0] // sizeof(uint64_t)
    cdef uint64_t word
    cdef size_t row, slot
    cdef Cursor text
    for row in range(rows if reserve_rows(indexes, rows) else 0):
        text = &words[row * sizeof(uint64_t)]
        word = load64(text)
        slot = word * 0x9E3779B97F4A7C15ULL >> (64 - WORD_SLOT_BITS)
        while unlikely(slots[slot].word != word):
            if slots[slot].word:
                slot = (slot + 1) % (1 << WORD_SLOT_BITS)
            elif texts.rows + 1 == 1 << WORD_SLOT_BITS or texts.out_of_memory:
                return False
            else:
                slots[slot] = WordSlot(word, texts.rows)
                put_bytes(texts, span(text, text + msb(word) // 8 + 1))
        (<int32_t*>indexes.values)[row] = slots[slot].number
    indexes.rows = min(rows, indexes.capacity)
    return True


def as_dictionary(const uint8_t[::1] words not None):
    cdef Column columns[2]
    cdef Table table = as_table(columns, sizeof(columns))
    cdef WordSlot* slots = <WordSlot*>calloc(1 << WORD_SLOT_BITS, sizeof(WordSlot))
    cdef bint is_done
    if slots == NULL:
        raise MemoryError()
    declare_number(&columns[0], b"indexes", 4)
    declare_text(&columns[1], b"texts")
    try:
        with nogil:
            is_done = number_words(&columns[0], &columns[1], words, slots)
        check_memory(table)
        if not is_done:
            raise ValueError("these are not the texts of moves")
        return export_column(&columns[0]), export_column(&columns[1])
    finally:
        free(slots)
        release_table(table)
