# Short lists of texts with their meanings: piece letters, glyphs, words such as "Resigns".
#
# A list is an array that ends with an empty text. It is ordered by first byte and then longest first, so the first
# text that matches is the longest that does.

cdef struct Phrase:
    int meaning
    char text[28]


cdef void add_phrase(Phrase* phrases, size_t capacity, int meaning, Span text) noexcept nogil:
    """Insert a text in its place. If the list has it already, only its meaning changes."""
    cdef size_t count = 0
    cdef size_t place = 0
    cdef Span other
    while phrases[count].text[0]:
        other = span_of(phrases[count].text)
        if same_text(other, text):
            phrases[count].meaning = meaning
            return
        place += other.start[0] < text.start[0] or (other.start[0] == text.start[0] and size_of(other) > size_of(text))
        count += 1
    if count + 1 == capacity or size_of(text) >= sizeof(phrases.text):
        abort()  # the lists are fixed, so this shows as soon as the core is loaded
    memmove(phrases + place + 1, phrases + place, (count - place) * sizeof(Phrase))
    memset(phrases + place, 0, sizeof(Phrase))
    memcpy(phrases[place].text, text.start, size_of(text))
    phrases[place].meaning = meaning


cdef inline const Phrase* accept_phrase(Cursor* at, Cursor end, const Phrase* phrase) noexcept nogil:
    """Step over the longest of the list's texts that comes next, and return it; or return NULL."""
    cdef uint8_t first = peek(at[0], end)
    while 0 < <uint8_t>phrase.text[0] <= first:
        if first == <uint8_t>phrase.text[0] and accept(at, end, phrase.text):
            return phrase
        phrase += 1
    return NULL
