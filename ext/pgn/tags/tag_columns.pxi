# Filling a game's columns from its tags, and storing what is needed to give every tag back as written.

cdef enum:
    SHORT_COPY = 32


cdef inline uint8_t* copy_short(uint8_t* out, Span text, Cursor end) noexcept nogil:
    """Copy `text` and return the copy's end. It may write SHORT_COPY bytes, which avoids a branch on the size."""
    if likely(size_of(text) <= SHORT_COPY <= end - text.start):
        memcpy(out, text.start, SHORT_COPY)
    else:
        memcpy(out, text.start, size_of(text))
    return out + size_of(text)


cdef inline void note_in_column(Parser* parser, int kind, Span text) noexcept nogil:
    """Record that the column gives back `text`. If that is the tag's whole value, it is not stored again."""
    cdef HeaderLine* line = parser.header.known[kind]
    line.is_in_column = line.is_usual_case and size_of(text) == size_of(line.tag.value)


cdef inline void put_text_tag(Column* column, Parser* parser, int kind) noexcept nogil:
    cdef Span text = tag_text(parser, kind)
    if not size_of(text):
        put_null(column)
        return
    cdef uint8_t* out = begin_text(column, UTF8_GROWTH * size_of(text) + SHORT_COPY)
    cdef const Tag* tag = &parser.header.known[kind].tag
    if out:
        if likely(tag.is_verbatim):
            out = copy_short(out, text, parser.tokenizer.end)
        else:
            out = write_tag_value(out, tag, text)
        end_text(column, out)
        note_in_column(parser, kind, text)


cdef inline void put_number_tag(Column* column, Parser* parser, int kind, bint is_rating) noexcept nogil:
    """Add a rating or an id. One that is 0, or no number, is NULL."""
    cdef Span text = tag_text(parser, kind)
    cdef int max_digits = 5 if is_rating else 18
    cdef Cursor at = text.start
    cdef int64_t number = -1
    if likely(0 < size_of(text) <= <size_t>min(max_digits, 8) and parser.tokenizer.end - at >= 8):
        number = number_in_word(at, size_of(text))
    elif size_of(text):
        number = read_number(&at, text.end, max_digits)
        number = number if at == text.end else -1
    cdef bint is_number = number > 0
    if unlikely(number < 0) and size_of(text) and is_rating:
        number = provisional_rating(text)
    put_optional(column, number, number > 0)
    if is_number and text.start[0] != c'0':
        note_in_column(parser, kind, text)


cdef int64_t provisional_rating(Span text) noexcept nogil:
    """Return the number in a provisional or estimated rating, such as 1687?, 1687P, 1687/12 or (1687); else -1."""
    cdef Cursor at = text.start
    cdef bint is_bracketed = accept(&at, text.end, b"(")
    accept(&at, text.end, b"~")
    cdef int64_t rating = read_number(&at, text.end, 4)
    at = skip_blanks(at, text.end)
    is_bracketed = is_bracketed or accept(&at, text.end, b"(")
    if peek(at, text.end) in b"?*PpEe/":
        at += 1
        read_number(&at, text.end, 2)  # of games so far
    if is_bracketed and not accept(&at, text.end, b")"):
        return -1
    return rating if at == text.end and rating >= 100 else -1


cdef void put_dates(GameColumns* games, Parser* parser) noexcept nogil:
    cdef Span local_text = tag_text(parser, DATE_TAG)
    cdef Span utc_text = tag_text(parser, UTC_DATE_TAG)
    cdef Span time_text = tag_text(parser, UTC_TIME_TAG)
    cdef Date local = parse_date(local_text)
    cdef Date utc = local if same_text(local_text, utc_text) else parse_date(utc_text)
    cdef Date date = local if local.is_whole or (local.year and not utc.is_whole) else utc
    cdef int seconds = parse_time_of_day(time_text) if utc.is_whole else -1
    put_optional(&games.date, days_since_1970(date), date.is_whole)
    put_optional(&games.year, date.year, date.year != 0)
    put_optional(&games.played_at, <int64_t>days_since_1970(utc) * DAY_MILLIS + 1000 * seconds, seconds >= 0)
    if local.is_standard:
        note_in_column(parser, DATE_TAG, local_text)
    if seconds >= 0 and utc.is_standard:
        note_in_column(parser, UTC_DATE_TAG, utc_text)
    if seconds >= 0 and size_of(time_text) == 8:
        note_in_column(parser, UTC_TIME_TAG, time_text)


cdef void put_time_control(GameColumns* games, Parser* parser) noexcept nogil:
    cdef const TimeControl* control = &parser.readings.control
    put_optional(&games.speed, control.speed, control.speed != NO_SPEED)
    put_optional_double(&games.base_seconds, control.first.millis / 1000.0, has_base(control))
    put_optional_double(&games.increment_seconds, control.first.increment / 1000.0, control.is_read)


cdef void put_variant(Column* column, Parser* parser) noexcept nogil:
    if parser.game.variant >= 0:
        put_bytes(column, span_of(RULES[parser.game.variant].name))
        return
    cdef size_t at = column.text_size
    put_text_tag(column, parser, VARIANT_TAG)
    parser.header.known[VARIANT_TAG].is_in_column = False
    while at < column.text_size:
        column.text[at] = lower(column.text[at])
        at += 1


cdef void put_start_fen(Column* column, Parser* parser) noexcept nogil:
    cdef uint8_t fen[POSITION_TEXT_SIZE]
    if not parser.game.has_start or is_usual_start(&parser.game.start):
        put_null(column)
        return
    cdef Span text = span(fen, write_fen(fen, &parser.game.start))
    put_bytes(column, text)
    if same_text(text, tag_text(parser, FEN_TAG)):
        note_in_column(parser, FEN_TAG, text)


cdef void put_tag_lists(GameColumns* games, const Header* header, Cursor end) noexcept nogil:
    """Add tag_names and tag_values, with a line for each tag.

    A value's line is empty if a column holds it, and else is "=" and the text.
    """
    cdef const HeaderLine* line
    cdef int index
    cdef size_t size = header.lines[header.size - 1].tag.whole.end - header.lines[0].tag.whole.start
    cdef uint8_t* names = begin_text(&games.tag_names, size + SHORT_COPY)
    cdef uint8_t* values = begin_text(&games.tag_values, UTF8_GROWTH * size + SHORT_COPY)
    if names == NULL or values == NULL:
        return
    for index in range(header.size):
        line = &header.lines[index]
        if line.kind == STRAY_LINE:
            continue
        names = write_text(copy_short(names, line.tag.name, end), b"\n")
        if not line.is_in_column and likely(line.tag.is_verbatim):
            values = copy_short(write_text(values, b"="), line.tag.value, end)
        elif not line.is_in_column:
            values = write_tag_value(write_text(values, b"="), &line.tag, line.tag.value)
        values = write_text(values, b"\n")
    end_text(&games.tag_names, names - 1)
    end_text(&games.tag_values, values - 1)


cdef void put_columns_of_tag_table(Column* columns, Parser* parser) noexcept nogil:
    cdef int index, kind
    for index in range(column_tag_count):
        kind = COLUMN_TAGS[index]
        if KNOWN_TAGS[kind].parser == AS_TEXT:
            put_text_tag(&columns[index], parser, kind)
        elif KNOWN_TAGS[kind].parser == AS_RATING:
            put_number_tag(&columns[index], parser, kind, True)
        else:
            put_number_tag(&columns[index], parser, kind, False)
    # An added tag's text stays in tag_values too. Stored fingerprints hash that, so a new column must not change it.
    for kind in range(FIRST_ADDED_TAG, tag_kind_count):
        if parser.header.known[kind]:
            parser.header.known[kind].is_in_column = False


cdef void put_tags(GameColumns* games, Parser* parser) noexcept nogil:
    put_columns_of_tag_table(&games.from_tags[0], parser)
    put_dates(games, parser)
    put_time_control(games, parser)
    put_variant(&games.variant, parser)
    put_start_fen(&games.start_fen, parser)
    put_number(&games.result, parser.game.result)
    if same_text(tag_text(parser, RESULT_TAG), span_of(RESULT_NAMES[<int>parser.game.result])):
        note_in_column(parser, RESULT_TAG, tag_text(parser, RESULT_TAG))
    if parser.header.size:
        put_tag_lists(games, &parser.header, parser.tokenizer.end)
    else:
        put_null(&games.tag_names)
        put_null(&games.tag_values)
