# Short lists of texts with their meanings: piece letters, glyphs, words such as "Resigns".

cdef enum:
    MAX_PHRASES = 192


cdef struct Phrase:
    int meaning
    char text[28]


cdef struct Phrases:  # ordered by first byte and then longest first, so the first that matches is the longest that does
    uint8_t starts[256]  # for each byte, the place of the first text that starts with it or with a later one
    int count
    Phrase each[MAX_PHRASES]


cdef void add_phrase(Phrases* phrases, int meaning, Span text) noexcept nogil:
    """Insert a text in its place. If the list has it already, only its meaning changes."""
    cdef Phrase* place = &phrases.each[phrases.starts[text.start[0]]]
    cdef int byte
    if phrases.count + 1 == MAX_PHRASES or size_of(text) >= sizeof(place.text):
        abort()  # the lists are fixed, so this shows as soon as the core is loaded
    while <uint8_t>place.text[0] == text.start[0] and strlen(place.text) >= size_of(text):
        if same_text(text, span_of(place.text)):
            place.meaning = meaning
            return
        place += 1
    memmove(place + 1, place, (&phrases.each[phrases.count] - place) * sizeof(Phrase))
    write_span(<uint8_t*>place.text, text)[0] = 0
    place.meaning = meaning
    phrases.count += 1
    for byte in range(text.start[0] + 1, 256):
        phrases.starts[byte] += 1


cdef void define_phrases(Phrases* phrases, int meaning, const char* texts) noexcept nogil:
    """Add texts that are separated by commas."""
    cdef Span rest = span_of(texts)
    while size_of(rest):
        add_phrase(phrases, meaning, trimmed(take_until(&rest, c',')))


cdef inline int read_phrase(Cursor* at, Cursor end, const Phrases* phrases) noexcept nogil:
    """Step over the longest of the texts that comes next, and return its meaning; -1 if none does."""
    cdef uint8_t first = peek(at[0], end)
    cdef const Phrase* phrase = &phrases.each[phrases.starts[first]]
    while first and <uint8_t>phrase.text[0] == first:
        if accept(at, end, phrase.text):
            return phrase.meaning
        phrase += 1
    return -1


cdef int read_words(Cursor* at, Cursor end, const Phrases* phrases) noexcept nogil:
    """Do as `read_phrase` does, but in any case and only with whole words. They may follow a space or a line break."""
    cdef Cursor start = skip_space(at[0], end)
    cdef Span phrase, text
    cdef int index
    if count_line_breaks(at[0], start, end) > 1:
        return -1
    for index in range(phrases.count):
        if lower(phrases.each[index].text[0]) != lower(peek(start, end)):
            continue
        phrase = span_of(phrases.each[index].text)
        text = span(start, within(start, end, size_of(phrase)))
        if same_text_any_case(text, phrase) and not is_letter(peek(text.end, end)):
            at[0] = text.end
            return phrases.each[index].meaning
    return -1
