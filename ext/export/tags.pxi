# A game's tag section as text: the seven tags of the roster, then the others in ASCII order.


cdef uint8_t* write_control(uint8_t* out, uint8_t byte) noexcept nogil:
    """A tab becomes \\x09, with the backslash escaped."""
    cdef const char* digits = b"0123456789abcdef"
    out = write_text(out, b"\\\\x")
    out[0] = digits[byte >> 4]
    out[1] = digits[byte & 15]
    return out + 2


cdef void add_tag(Lines* lines, const ListedTag* tag) noexcept nogil:
    """A control character becomes a space; in an original it is spelt out."""
    cdef uint8_t* out = room_for(lines, size_of(tag.name) + 5 * size_of(tag.value) + 5)
    cdef Span value = tag.value
    cdef uint8_t byte
    cdef size_t index
    if out == NULL:
        return
    out = write_text(write_field(write_text(out, b"["), tag.name), b'"')
    for index in range(size_of(value)):
        byte = value.start[index]
        if unlikely(is_control(byte)):
            out = write_control(out, byte) if tag.is_original else write_text(out, b" ")
            continue
        if unlikely(byte == c'"' or byte == c'\\'):
            out = write_text(out, b"\\")
        out[0] = byte
        out += 1
    keep(lines, write_text(out, b'"]'))
    end_line(lines)


cdef bint add_tags(
    Lines* lines, TagSection* section, const StoredGames* games, size_t row, const Board* start
) noexcept nogil:
    """With the empty line after them. `start` and the result are as for `make_section`."""
    cdef const ListedTag* ordered[MAX_LISTED_TAGS]
    cdef size_t index
    if not make_section(section, games, row, start):
        return False
    for index in range(section.listed.size):
        ordered[index] = &section.listed.tags[index]
    sort_by_name(&ordered[<int>ROSTER_SIZE], section.listed.size - ROSTER_SIZE)
    for index in range(section.listed.size):
        if not ordered[index].is_left_out:
            add_tag(lines, ordered[index])
    end_line(lines)
    return True
