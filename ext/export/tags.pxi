# Writing a game's tag section: the Seven Tag Roster, then the other tags in ASCII order.


cdef uint8_t* write_control_byte(uint8_t* out, uint8_t byte) noexcept nogil:
    """Write a control character in hexadecimal: a tab becomes \\x09, with the backslash escaped."""
    cdef const char* digits = b"0123456789abcdef"
    out = write_text(out, b"\\\\x")
    out[0] = digits[byte >> 4]
    out[1] = digits[byte & 15]
    return out + 2


cdef void add_tag(WrappedText* lines, const ListedTag* tag) noexcept nogil:
    """Write a tag's line. A control character becomes a space, but is spelt out in an original value."""
    cdef uint8_t* out = begin_text(&lines.text, size_of(tag.name) + 5 * size_of(tag.value) + 5)
    cdef Span value = tag.value
    cdef uint8_t byte
    cdef size_t index
    if out == NULL:
        return
    out = write_text(write_field(write_text(out, b"["), tag.name), b'"')
    for index in range(size_of(value)):
        byte = value.start[index]
        if unlikely(is_control_byte(byte)):
            out = write_control_byte(out, byte) if tag.is_original else write_text(out, b" ")
            continue
        if unlikely(byte == c'"' or byte == c'\\'):
            out = write_text(out, b"\\")
        out[0] = byte
        out += 1
    commit_bytes(lines, write_text(out, b'"]'))
    end_line(lines)


cdef bint add_tags(
    WrappedText* lines, TagSection* section, const StoredGames* games, size_t row, const Board* start, bint is_shortened
) noexcept nogil:
    """Write the tags and the empty line after them. The rest is as for `make_section`."""
    cdef ListedTag* tags = section.listed.tags
    cdef size_t index
    if not make_section(section, games, row, start, is_shortened):
        return False
    qsort(&tags[<int>ROSTER_SIZE], section.listed.size - ROSTER_SIZE, sizeof(ListedTag), compare_names)
    for index in range(section.listed.size):
        if not tags[index].is_left_out:
            add_tag(lines, &tags[index])
    end_line(lines)
    return True
