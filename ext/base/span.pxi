# Borrowed bytes, and the small steps that every parser takes over them.

cdef struct Span:
    Cursor start
    Cursor end


cdef inline Span span(Cursor start, Cursor end) noexcept nogil:
    return Span(start, end)


cdef inline Span span_of(const char* text) noexcept nogil:
    return span(<Cursor>text, <Cursor>text + strlen(text))


cdef inline size_t size_of(Span text) noexcept nogil:
    return text.end - text.start


cdef inline uint8_t peek(Cursor at, Cursor end) noexcept nogil:
    """Return the byte at `at`, or 0 at the end."""
    return at[0] if at < end else 0


cdef inline Cursor within(Cursor at, Cursor end, Py_ssize_t distance) noexcept nogil:
    return at + distance if end - at > distance else end


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'0') < 10


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return <uint8_t>((byte | 32) - c'a') < 26


cdef inline bint is_line_break(uint8_t byte) noexcept nogil:
    return byte == c'\n' or byte == c'\r'


cdef inline uint8_t lower(uint8_t byte) noexcept nogil:
    return byte | 32 if is_letter(byte) else byte


cdef inline bint starts_with(Cursor at, Cursor end, const char* prefix) noexcept nogil:
    cdef Py_ssize_t size = strlen(prefix)
    return end - at >= size and memcmp(at, prefix, size) == 0


cdef inline bint accept(Cursor* at, Cursor end, const char* prefix) noexcept nogil:
    """Step over `prefix` if it comes next."""
    if not starts_with(at[0], end, prefix):
        return False
    at[0] += strlen(prefix)
    return True


cdef inline bint same_text(Span left, Span right) noexcept nogil:
    return size_of(left) == size_of(right) and memcmp(left.start, right.start, size_of(left)) == 0


cdef bint same_text_any_case(Span left, Span right) noexcept nogil:
    cdef size_t index
    if size_of(left) != size_of(right):
        return False
    for index in range(size_of(left)):
        if lower(left.start[index]) != lower(right.start[index]):
            return False
    return True


cdef inline Cursor skip_blanks(Cursor at, Cursor end) noexcept nogil:
    """Skip spaces and tabs, staying on the line."""
    while at < end and (at[0] == c' ' or at[0] == c'\t'):
        at += 1
    return at


cdef inline Cursor line_end(Cursor at, Cursor end) noexcept nogil:
    while at < end and not is_line_break(at[0]):
        at = find_special(at + 1, end, c'\n', c'\r')
    return at


cdef inline uint64_t mask_of_64(Cursor at, uint8_t value) noexcept nogil:
    """Return a bit for each of 64 bytes that is `value`."""
    return matches_of_32(at, value) | matches_of_32(at + 32, value) << 32


cdef inline Span trimmed(Span text) noexcept nogil:
    while text.start < text.end and text.start[0] <= c' ':
        text.start += 1
    while text.start < text.end and text.end[-1] <= c' ':
        text.end -= 1
    return text


cdef inline Span take_until(Span* text, uint8_t separator) noexcept nogil:
    """Return the text before the first separator, or all of it, and step over both."""
    cdef Span part = span(text.start, text.start)
    while part.end < text.end and part.end[0] != separator:
        part.end += 1
    text.start = part.end + (part.end < text.end)
    return part


cdef int word_number(const char* words, Span word) noexcept nogil:
    """Return a word's place, from 0, among words that are separated by spaces; -1 if it is not there."""
    cdef Span rest = span_of(words)
    cdef int number = 0
    while size_of(rest):
        if same_text(take_until(&rest, c' '), word):
            return number
        number += 1
    return -1


cdef inline Span take_line(Span* text) noexcept nogil:
    return take_until(text, c'\n')


cdef inline int64_t read_number(Cursor* at, Cursor end, int max_digits) noexcept nogil:
    """Step over a whole number and return it; -1 if there is none, or it has too many digits."""
    cdef Cursor cursor = at[0]
    cdef int64_t number = 0
    while cursor < end and is_digit(cursor[0]):
        if cursor - at[0] == max_digits:
            return -1
        number = number * 10 + (cursor[0] - c'0')
        cursor += 1
    if cursor == at[0]:
        return -1
    at[0] = cursor
    return number


cdef inline int64_t number_in_word(Cursor at, size_t size) noexcept nogil:
    """Return the number in the first 1 to 8 of eight bytes, with no branch on their count; -1 for a non-digit."""
    cdef uint64_t digits = (load64(at) ^ load64(b"00000000")) << (64 - 8 * size)
    if bytes_below(digits, 10) != 0x8080808080808080ULL:
        return -1
    digits = (10 * digits + (digits >> 8)) & 0x00FF00FF00FF00FFULL
    digits = (100 * digits + (digits >> 16)) & 0x0000FFFF0000FFFFULL
    return (10000 * digits + (digits >> 32)) & 0xFFFFFFFFULL


cdef inline int64_t read_thousandths(Cursor* at, Cursor end) noexcept nogil:
    """Step over a number such as 12 or 0.125 and return it times 1000; -1 if there is none."""
    cdef int64_t thousandths = read_number(at, end, 9) * 1000
    cdef int place = 100
    if thousandths < 0:
        return -1
    if peek(at[0], end) == c'.' and is_digit(peek(at[0] + 1, end)):
        at[0] += 1
        while is_digit(peek(at[0], end)):
            thousandths += (at[0][0] - c'0') * place
            place //= 10
            at[0] += 1
    return thousandths


cdef inline uint8_t* write_number(uint8_t* out, uint32_t number) noexcept nogil:
    """Write at most 10 digits and return their end."""
    cdef uint32_t rest = number
    cdef uint8_t* end = out
    if likely(number < 100):
        # Move counters pass 9 unpredictably, so the tens digit is kept or overwritten without a branch.
        out[0] = c'0' + number // 10
        out += number >= 10
        out[0] = c'0' + number % 10
        return out + 1
    while rest:
        rest //= 10
        end += 1
    out = end
    while number:
        out -= 1
        out[0] = c'0' + number % 10
        number //= 10
    return end


cdef inline uint8_t* write_span(uint8_t* out, Span text) noexcept nogil:
    memcpy(out, text.start, size_of(text))
    return out + size_of(text)


cdef inline uint8_t* write_text(uint8_t* out, const char* text) noexcept nogil:
    return write_span(out, span_of(text))
