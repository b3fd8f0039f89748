# Writing machine words as vectors. A word of 0 is NULL.

cdef enum:
    MIN_DICTIONARY_ROWS = 1024  # fewer moves than this are mostly distinct
    WORD_SLOT_BITS = 12
    WORD_SLOTS = 1 << WORD_SLOT_BITS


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


cdef size_t number_words(uint32_t* choices, const uint64_t* words, size_t rows) noexcept nogil:
    """Number the distinct words, with no branch, and count them. Two that share a slot may get several numbers."""
    cdef uint64_t slots[WORD_SLOTS]  # the rest of a word's hash, above one more than its number
    cdef uint64_t distinct = 0
    cdef uint64_t hashed, number, is_new
    cdef size_t row
    memset(slots, 0, sizeof(slots))
    for row in range(rows):
        hashed = words[row] * 0x9E3779B97F4A7C15ULL  # no two words have the same
        number = slots[hashed >> (64 - WORD_SLOT_BITS)] ^ hashed << WORD_SLOT_BITS
        is_new = number - 1 >= WORD_SLOTS - 1
        distinct += is_new
        number ^= (number ^ distinct) & -is_new
        slots[hashed >> (64 - WORD_SLOT_BITS)] = hashed << WORD_SLOT_BITS | number
        choices[row] = number - 1
    return distinct


cdef void write_text_words(Handle vector, uint64_t* words, uint32_t* choices, size_t rows) noexcept nogil:
    """Write texts of up to eight bytes, as a dictionary if there are many. The words are overwritten."""
    cdef size_t row
    if not MIN_DICTIONARY_ROWS <= rows < WORD_SLOTS:
        write_short_texts(vector, words, rows)
        return
    cdef size_t distinct = number_words(choices, words, rows)
    for row in range(rows):
        words[choices[row]] = words[row]
    cdef Handle dictionary = create_dictionary()
    write_short_texts(dictionary_texts(dictionary), words, distinct)
    use_dictionary(vector, dictionary, distinct, choices, rows)
