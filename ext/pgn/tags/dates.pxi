# Parsing the dates and times of day in tags.

cdef struct Date:
    int year  # 0 if unknown
    int month  # this and the day are 0 unless it is whole
    int day
    bint is_whole
    bint is_standard  # whole, and written as 2024.03.09
    const char* fault  # why the text, though it says something, gives no whole date; or NULL

cdef struct DatePart:
    int value  # 0 if it is ??
    int digits  # 0 for a month's name


cdef inline int days_in_month(int year, int month) noexcept nogil:
    if month == 2:
        return 28 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0))
    return 30 + (month + month // 8) % 2


cdef inline int days_since_1970(Date date) noexcept nogil:
    # Counting years from March puts the leap day last.
    cdef int year = date.year - (date.month < 3)
    cdef int month = date.month + (9 if date.month < 3 else -3)
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + date.day - 719469


cdef bint read_date_part(Cursor* at, Cursor end, DatePart* part) noexcept nogil:
    """Step over a number, question marks or an English month, and any punctuation. Tell whether there was one."""
    cdef Cursor start = at[0]
    cdef Cursor name
    cdef int month
    part.value = max(read_number(at, end, 8), 0)
    while accept(at, end, b"?"):
        part.value = 0
    part.digits = at[0] - start
    for month in range(0 if part.digits else 12):
        name = span_of(b"janfebmaraprmayjunjulaugsepoctnovdec").start + 3 * month
        if same_text_any_case(span(start, within(start, end, 3)), span(name, name + 3)):
            part.value = month + 1
    if part.digits and is_letter(peek(at[0], end)):  # 4th
        accept(at, end, b"st") or accept(at, end, b"nd") or accept(at, end, b"rd") or accept(at, end, b"th")
    while not part.digits and is_letter(peek(at[0], end)):
        at[0] += 1
    while at[0] < end and memchr(b"./-, ", at[0][0], 5):
        at[0] += 1
    accept(at, end, b"of ")
    return part.digits or part.value


cdef Cursor skip_weekday(Cursor start, Cursor end) noexcept nogil:
    """Step over Sun, Tues. or (Sunday), and the punctuation after it, if one comes next."""
    cdef Cursor name = start + (peek(start, end) == c'(')
    cdef Cursor at = name
    cdef Span weekdays = span_of(b"monday tuesday wednesday thursday friday saturday sunday")
    cdef Span day
    while is_letter(peek(at, end)):
        at += 1
    while size_of(weekdays) and at - name >= 3:
        day = take_until(&weekdays, c' ')
        if same_text_any_case(span(name, at), span(day.start, within(day.start, day.end, at - name))):
            while at < end and at[0] in b".,-) ":
                at += 1
            return at
    return start


cdef Cursor skip_time_before_year(Cursor start, Cursor end) noexcept nogil:
    """Step over the 14:03:11 CEST of Sun Jul 9 14:03:11 CEST 2023, as C's library writes a date."""
    cdef Cursor at = start
    if read_number(&at, end, 2) < 0 or peek(at, end) != c':' or end - at < 8 or end[-5] != c' ':
        return start
    return end - 4


cdef Date make_date(int year, int month, int day) noexcept nogil:
    cdef Date date
    memset(&date, 0, sizeof(Date))
    date.year = year if 1000 <= year <= 9999 else 0
    date.is_whole = date.year and 1 <= month <= 12 and 1 <= day <= days_in_month(year, month)
    if date.is_whole:
        date.month, date.day = month, day
    elif year and (not date.year or month > 12 or (month and day)):
        date.fault = b"there is no such date"
    return date


cdef Date date_with_year_last(DatePart first, DatePart second, int year) noexcept nogil:
    cdef Date date
    if not first.digits or (second.digits and second.value > 12):
        return make_date(year, first.value, second.value)
    if not second.digits or first.value > 12 or first.value == second.value or not first.value or not second.value:
        return make_date(year, second.value, first.value)
    date = make_date(year, 0, 0)
    date.fault = b"the day and the month could be either way round, so only the year is used; write the year first"
    return date


cdef Date date_from_digits(int digits) noexcept nogil:
    """Return the date in 20200314 or 14032020. No month is over 12, so a recent year is not a month and a day."""
    if digits // 100 % 100 <= 12:
        return make_date(digits // 10000, digits // 100 % 100, digits % 100)
    if not 1800 <= digits % 10000 < 2200:
        return make_date(1, 0, 0)
    return date_with_year_last(DatePart(digits // 1000000, 2), DatePart(digits // 10000 % 100, 2), digits % 10000)


cdef inline bint has_standard_shape(Span text) noexcept nogil:
    return size_of(text) == 10 and text.start[4] == c'.' and text.start[7] == c'.'


cdef inline int two_digits(Cursor at) noexcept nogil:
    """Return the number in two bytes; far below 0 if they are not digits."""
    return 10 * (at[0] - c'0') + at[1] - c'0' if is_digit(at[0]) and is_digit(at[1]) else -10000


cdef inline bint is_obviously_valid(Span text) noexcept nogil:
    """Tell cheaply whether a date needs no warning. Most real dates pass, so that a check need not parse them."""
    if not has_standard_shape(text) or not c'1' <= text.start[0] <= c'2':
        return False
    return memcmp(text.start + 5, b"12", 2) <= 0 and memcmp(text.start + 8, b"28", 2) <= 0


cdef Date parse_date(Span text) noexcept nogil:
    """Parse 2024.03.09, with any punctuation or none; or a date with the year last, if day and month are clear."""
    cdef DatePart parts[3]
    cdef Cursor at = text.start
    cdef int count = 0
    cdef Date date = make_date(0, 0, 0)
    if not size_of(text):
        return date
    if likely(has_standard_shape(text)):
        date = make_date(100 * two_digits(at) + two_digits(at + 2), two_digits(at + 5), two_digits(at + 8))
        date.is_standard = True
        if likely(date.is_whole):
            return date
        date = make_date(0, 0, 0)
    memset(parts, 0, sizeof(parts))
    at = skip_weekday(at, text.end)
    while count < 3 and at < text.end and read_date_part(&at, text.end, &parts[count]):
        count += 1
        at = skip_time_before_year(at, text.end) if count == 2 else at
    at = skip_weekday(at, text.end) if count == 3 else at
    if at < text.end and not (count == 3 and memchr(at, c':', text.end - at)):  # a time of day may follow
        count = -1
    if count == 1 and parts[0].digits == 8:
        return date_from_digits(parts[0].value)
    if count > 0 and parts[0].digits == 4:
        date = make_date(parts[0].value, parts[1].value, parts[2].value)
        date.is_standard = date.is_whole and has_standard_shape(text) and parts[1].digits == parts[2].digits == 2
    elif count == 3 and parts[2].digits == 4:
        date = date_with_year_last(parts[0], parts[1], parts[2].value)
    elif count == 2 and parts[1].digits == 4:
        date = make_date(parts[1].value, 0, 0)
    elif count < 0 or parts[0].value or parts[1].value or parts[2].value:
        date.fault = b"it is no date with a year of four digits"
    return date


cdef int parse_time_of_day(Span text) noexcept nogil:
    """Return the seconds since midnight of a time such as 07:08:09, or -1."""
    cdef Cursor at = text.start
    cdef int64_t hours = read_number(&at, text.end, 2)
    cdef int64_t minutes = read_number(&at, text.end, 2) if accept(&at, text.end, b":") else -1
    cdef int64_t seconds = read_number(&at, text.end, 2) if accept(&at, text.end, b":") else -1
    if at == text.end and 0 <= hours < 24 and 0 <= minutes < 60 and 0 <= seconds < 60:
        return (hours * 60 + minutes) * 60 + seconds
    return -1
