# Moves' texts as Arrow dictionaries. Each fits in a word, so this is several times faster than a general hash table.

cdef enum:
    WORD_SLOT_BITS = 16

cdef struct WordSlot:
    uint64_t word
    uint64_t number  # its row in the dictionary


cdef bint number_words(Column* indexes, Column* words, const Strings* texts, WordSlot* slots) noexcept nogil:
    """False unless each text has at most 7 bytes and there is room for all the different ones."""
    cdef Cursor end = string_at(texts, texts.rows - 1).end if texts.rows else NULL
    cdef uint64_t word
    cdef size_t row, slot
    cdef Span text
    reserve_rows(indexes, texts.rows)
    for row in range(texts.rows):
        text = string_at(texts, row)
        if unlikely(size_of(text) > 7):
            return False
        word = 0
        if likely(end - text.start >= 8):
            word = first_bytes(load64(text.start), size_of(text))
        else:
            memcpy(&word, text.start, size_of(text))
        word = word << 8 | size_of(text) + 1
        slot = word * 0x9E3779B97F4A7C15ULL >> (64 - WORD_SLOT_BITS)
        while unlikely(slots[slot].word != word):
            if slots[slot].word:
                slot = (slot + 1) % (1 << WORD_SLOT_BITS)
            elif words.rows + 1 == 1 << WORD_SLOT_BITS:
                return False
            else:
                slots[slot] = WordSlot(word, words.rows)
                put_bytes(words, text)
        put_number(indexes, slots[slot].number)
    return True


def as_dictionary(BorrowedStrings texts not None):
    cdef Column columns[2]
    cdef Table table = as_table(columns, sizeof(columns))
    cdef WordSlot* slots = <WordSlot*>calloc(1 << WORD_SLOT_BITS, sizeof(WordSlot))
    cdef bint is_done
    if slots == NULL:
        raise MemoryError()
    declare_number(&columns[0], b"indexes", 4)
    declare_text(&columns[1], b"words")
    try:
        with nogil:
            is_done = number_words(&columns[0], &columns[1], &texts.view, slots)
        if not is_done:
            raise ValueError("these are not the texts of moves")
        return export_column(&columns[0]), export_column(&columns[1])
    finally:
        free(slots)
        release_table(table)
