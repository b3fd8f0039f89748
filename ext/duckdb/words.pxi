# Writing machine words as vectors. A word of 0 is NULL.

cdef enum:
    MIN_DICTIONARY_ROWS = 1024  # fewer moves than this are mostly distinct
    WORD_SLOT_BITS = 13


cdef void mark_nulls(Handle vector, const uint64_t* words, size_t rows) noexcept nogil:
    """Make each row NULL whose word is 0."""
    cdef uint64_t* validity = NULL
    cdef uint64_t nulls
    cdef size_t group, row
    for group in range((rows + 63) // 64):
        nulls = 0
        for row in range(min(<size_t>64, rows - 64 * group)):
            nulls |= <uint64_t>(words[64 * group + row] == 0) << row
        if nulls:
            validity = validity if validity else writable_validity(vector)
            validity[group] &= ~nulls


cdef void write_short_texts(Handle vector, const uint64_t* words, size_t rows) noexcept nogil:
    cdef SqlText* texts = <SqlText*>duckdb.vector_get_data(vector)
    cdef size_t row
    for row in range(rows):
        set_short_text(&texts[row], words[row])
    mark_nulls(vector, words, rows)


cdef size_t keep_distinct_words(uint64_t* words, uint32_t* choices, size_t rows) noexcept nogil:
    """Put the distinct words first, note each row's, and count them. It takes no branch.

    Two words that share a slot may each be kept more than once, which does no harm.
    """
    cdef uint16_t slots[1 << WORD_SLOT_BITS]
    cdef uint16_t* slot
    cdef size_t distinct = 1
    cdef size_t row, place, is_new
    cdef uint64_t word
    memset(slots, 0, sizeof(slots))
    choices[0] = 0
    for row in range(1, rows):
        word = words[row]
        slot = &slots[word * 0x9E3779B97F4A7C15ULL >> (64 - WORD_SLOT_BITS)]
        place = slot[0]
        is_new = words[place] != word
        place ^= (place ^ distinct) & -is_new
        words[distinct] = word
        slot[0] = choices[row] = place
        distinct += is_new
    return distinct


cdef void write_text_words(Handle vector, uint64_t* words, uint32_t* choices, size_t rows) noexcept nogil:
    """Write texts of up to eight bytes, as a dictionary if there are many. The words are overwritten."""
    if rows < MIN_DICTIONARY_ROWS:
        write_short_texts(vector, words, rows)
        return
    cdef size_t distinct = keep_distinct_words(words, choices, rows)
    cdef Handle dictionary = create_dictionary()
    write_short_texts(dictionary_texts(dictionary), words, distinct)
    use_dictionary(vector, dictionary, distinct, choices, rows)
