# Writing a date as the standard does: YYYY.MM.DD, with question marks for a field that is not known.

cdef void fill_partial_date(Date* date, Span text) noexcept nogil:
    """Set the month and the day, as far as they are known, of a date such as 2020.03.??, ????.03.14 or March 2020."""
    cdef DatePart parts[3]
    cdef int count = 0
    cdef int month = 0
    cdef int day = 0
    memset(parts, 0, sizeof(parts))
    while count < 3 and size_of(text) and read_date_part(&text.start, text.end, &parts[count]):
        count += 1
    if parts[0].digits == 4:
        month, day = parts[1].value, parts[2].value
    elif count > 1:
        month = parts[count - 2].value if parts[0].digits else parts[0].value
    date.month, date.day = month if month <= 12 else 0, day if day <= 31 else 0


cdef uint8_t* write_date_field(uint8_t* out, int value, int digits) noexcept nogil:
    cdef int rest = value
    cdef int place
    for place in range(digits - 1, -1, -1):
        out[place] = c'0' + rest % 10 if value else c'?'
        rest //= 10
    return out + digits


cdef uint8_t* write_standard_date(uint8_t* out, Span text) noexcept nogil:
    """Write the date in `text` in the standard's form; only its year if it is impossible or ambiguous."""
    cdef Date date = parse_date(text)
    if not date.is_whole and not date.fault:
        fill_partial_date(&date, text)
    out = write_text(write_date_field(out, date.year, 4), b".")
    out = write_text(write_date_field(out, date.month, 2), b".")
    return write_date_field(out, date.day, 2)
