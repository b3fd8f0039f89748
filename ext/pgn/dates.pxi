# Dates and times of day in tags.

cdef struct Date:
    int year  # 0 if unknown
    bint is_whole
    int days  # since 1970, if whole
    bint is_standard  # whole, and written as 2024.03.09


cdef inline int days_in_month(int year, int month) noexcept nogil:
    if month == 2:
        return 28 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0))
    return 30 + (month + month // 8) % 2


cdef int days_since_1970(int year, int month, int day) noexcept nogil:
    # Counting years from March puts the leap day last.
    if month < 3:
        year -= 1
        month += 12
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5 + day - 719469


cdef Date parse_date(Span text) noexcept nogil:
    """Year first, with dots, dashes or slashes."""
    cdef Date date
    cdef Cursor at = text.start
    memset(&date, 0, sizeof(Date))
    cdef int64_t year = read_number(&at, text.end, 4)
    cdef uint8_t separator = peek(at, text.end)
    if year < 1000 or not (at == text.end or separator == c'.' or separator == c'-' or separator == c'/'):
        return date
    date.year = year
    at += at < text.end
    cdef int64_t month = read_number(&at, text.end, 2)
    if not 1 <= month <= 12 or peek(at, text.end) != separator:
        return date
    at += 1
    cdef int64_t day = read_number(&at, text.end, 2)
    if 1 <= day <= days_in_month(year, month) and at == text.end:
        date.is_whole = True
        date.days = days_since_1970(year, month, day)
        date.is_standard = separator == c'.' and size_of(text) == 10
    return date


cdef int parse_time_of_day(Span text) noexcept nogil:
    """The seconds since midnight that 07:08:09 stands for, or -1."""
    cdef Cursor at = text.start
    cdef int64_t hours = read_number(&at, text.end, 2)
    cdef int64_t minutes = read_number(&at, text.end, 2) if accept(&at, text.end, b":") else -1
    cdef int64_t seconds = read_number(&at, text.end, 2) if accept(&at, text.end, b":") else -1
    if at == text.end and 0 <= hours < 24 and 0 <= minutes < 60 and 0 <= seconds < 60:
        return (hours * 60 + minutes) * 60 + seconds
    return -1
