# Turning a game's stored tags into those of the export format. A value that has to change is kept, as in DateOriginal.

cdef enum:
    ROSTER_SIZE = 7
    # What one tag needs in `texts` besides its name, twice: a date, and the suffix and number of an original.
    TAG_TEXT_SLACK = 32

cdef struct TagSection:
    TagList listed  # the roster comes first
    size_t original_count
    ListedTag originals[MAX_TAGS + 8]  # under the names that they had. A stored tag leaves one at most
    Column texts  # only its bytes are used, for the names and values that are made here
    uint8_t* out  # where among them the next goes
    uint8_t fen[FEN_TAG_SIZE]
    uint8_t excerpt_fen[POSITION_TEXT_SIZE]
    uint8_t variant[32]


cdef inline Span take_text(TagSection* section, uint8_t* end) noexcept nogil:
    """Return the text that has just been written at `section.out`, and move `out` past it."""
    cdef Span text = span(section.out, end)
    section.out = end
    return text


cdef inline bint says_nothing(Span value) noexcept nogil:
    """Tell whether a value only says that it is unknown, as ? and ????.??.?? do."""
    while size_of(value) and (is_gap(value.start[0]) or value.start[0] == c'?' or value.start[0] == c'.'):
        value.start += 1
    return not size_of(value)


cdef inline bint has_control_bytes(Span value) noexcept nogil:
    cdef bint found = False
    cdef size_t index
    for index in range(size_of(value)):
        found |= is_control_byte(value.start[index])
    return found


cdef inline Span known_value(const ListedTag* tag) noexcept nogil:
    return known_text(tag.value) if tag else span_of(b"")


cdef void keep_original(TagSection* section, Span name, Span value) noexcept nogil:
    if not says_nothing(value):
        section.originals[section.original_count] = ListedTag(name, value, False, True)
        section.original_count += 1


cdef inline void change_tag(TagSection* section, ListedTag* tag, Span value) noexcept nogil:
    if size_of(tag.value) and not same_text(trimmed(tag.value), value):
        keep_original(section, tag.name, tag.value)
    tag.value = value


cdef void set_tag(TagSection* section, const char* name, Span value) noexcept nogil:
    change_tag(section, find_or_add_tag(&section.listed, span_of(name)), value)


cdef void leave_out(TagSection* section, ListedTag* tag) noexcept nogil:
    if tag:
        change_tag(section, tag, span_of(b""))
        tag.is_left_out = True


cdef bint gather_tags(TagSection* section, const StoredGames* games, size_t row) noexcept nogil:
    """List the stored tags; of two with one name the later counts. Return false if damaged, or without memory."""
    cdef Span names = text_or_empty(&games.tag_names, row)
    cdef Span values = text_or_empty(&games.tag_values, row)
    cdef size_t max_bytes = 2 * size_of(names) + TAG_TEXT_SLACK * (MAX_TAGS + 8)
    cdef Span name, value
    cdef bint is_usual_case
    cdef int kind
    cdef int count = 0
    section.out = begin_text(&section.texts, max_bytes)
    if section.out == NULL:
        return False
    section.original_count = section.listed.size = 0
    memset(section.listed.slots, 0, sizeof(section.listed.slots))
    for kind in range(EVENT_TAG, EVENT_TAG + ROSTER_SIZE):
        find_or_add_tag(&section.listed, span_of(KNOWN_TAGS[kind].name))
    while size_of(names):
        count += 1
        if count > MAX_TAGS:
            return False
        name, value = take_line(&names), take_line(&values)
        if size_of(value):
            value.start += 1  # past the =
        else:
            value = text_or_empty(&games.tag_columns[tag_kind(name, names.end, &is_usual_case)], row)
        name = take_text(section, write_tag_name(section.out, name))
        change_tag(section, find_or_add_tag(&section.listed, name), value)
    return True


cdef inline Span result_of(const StoredGames* games, size_t row) noexcept nogil:
    """A game's result says nothing of a variation that is written in its place."""
    return span_of(b"*") if games.first_line[row] else text_or_empty(&games.tag_columns[<int>RESULT_TAG], row)


cdef void normalize_roster(TagSection* section, const StoredGames* games, size_t row) noexcept nogil:
    cdef Span marker = text_or_empty(&games.marker, row)
    cdef ListedTag* tag
    cdef int index
    for index in range(ROSTER_SIZE):
        tag = &section.listed.tags[index]
        if skip_gaps(tag.value.start, tag.value.end) == tag.value.end:
            tag.value = span_of(b"?")
    set_tag(section, b"Result", result_of(games, row))
    if not same_text(marker, span_of(b"*")):
        keep_original(section, span_of(b"Marker"), marker)


cdef void normalize_dates(TagSection* section) noexcept nogil:
    cdef ListedTag* tag
    cdef size_t index
    for index in range(section.listed.size):
        tag = &section.listed.tags[index]
        if size_of(tag.name) >= 4 and starts_with(tag.name.end - 4, tag.name.end, b"Date"):
            change_tag(section, tag, take_text(section, write_standard_date(section.out, known_value(tag))))


cdef void normalize_variant_tag(TagSection* section, const Board* start) noexcept nogil:
    """Give the variant its usual name. A name that is not known stays as it is."""
    cdef ListedTag* tag = find_tag(&section.listed, span_of(b"Variant"))
    cdef Span written = known_value(tag)
    if not size_of(written) and (start == NULL or start.variant == STANDARD):
        leave_out(section, tag)
        return
    cdef int variant = start.variant if start else variant_named(written)
    if variant == UNKNOWN_VARIANT:
        return
    cdef uint8_t* end = write_text(section.variant, usual_variant_name(variant, written))
    if variant > CHESS960 and names_chess960(written) and not (start != NULL and fen_must_show_chess960(start)):
        end = write_text(end, b"960")
    set_tag(section, b"Variant", span(section.variant, end))


cdef void normalize_fen_tags(TagSection* section, const Board* start) noexcept nogil:
    cdef ListedTag* fen = find_tag(&section.listed, span_of(b"FEN"))
    cdef ListedTag* set_up = find_tag(&section.listed, span_of(b"SetUp"))
    cdef Span written = known_value(fen)
    if not size_of(written):
        leave_out(section, fen)
        if set_up and not same_text(set_up.value, span_of(b"0")):
            leave_out(section, set_up)
        return
    if start:
        change_tag(section, fen, span(section.fen, write_fen_tag(section.fen, start, written)))
    set_tag(section, b"SetUp", span_of(b"1"))


cdef void describe_excerpt(TagSection* section, const Board* start, bint is_late) noexcept nogil:
    """Replace the tags that are true only of the whole game."""
    cdef ListedTag* ply_count = find_tag(&section.listed, span_of(b"PlyCount"))
    cdef uint8_t* fen = section.excerpt_fen
    if ply_count:
        ply_count.is_left_out = True
    if is_late:
        find_or_add_tag(&section.listed, span_of(b"FEN")).value = span(fen, write_fen(fen, start))
        find_or_add_tag(&section.listed, span_of(b"SetUp")).value = span_of(b"1")


cdef void keep_values_with_control_bytes(TagSection* section) noexcept nogil:
    cdef const ListedTag* tag
    cdef size_t index
    for index in range(section.listed.size):
        tag = &section.listed.tags[index]
        if unlikely(has_control_bytes(tag.value)):
            keep_original(section, tag.name, tag.value)


cdef void list_original(TagSection* section, ListedTag original) noexcept nogil:
    """Add a tag such as DateOriginal, or DateOriginal2 if that is taken, unless one has the value already."""
    cdef ListedTag* tag = find_tag(&section.listed, original.name)
    cdef uint32_t number = 1
    if tag and same_text(tag.value, original.value) and not has_control_bytes(tag.value):
        return
    cdef uint8_t* stem_end = write_text(write_span(section.out, original.name), b"Original")
    cdef uint8_t* end = stem_end
    while True:
        tag = find_tag(&section.listed, span(section.out, end))
        if tag == NULL:
            break
        if same_text(tag.value, original.value):
            return
        number += 1
        end = write_number(stem_end, number)
    tag = find_or_add_tag(&section.listed, take_text(section, end))
    tag.value = original.value
    tag.is_original = True


cdef bint make_section(
    TagSection* section, const StoredGames* games, size_t row, const Board* start, bint is_shortened
) noexcept nogil:
    """Fill `section` with the tags to write. Return false if they are damaged, or without memory.

    `start` is NULL for a match, and for a game that could not be played.
    """
    cdef size_t index
    if not gather_tags(section, games, row):
        return False
    if is_shortened:
        describe_excerpt(section, start, games.first_line[row] != 0 or games.first_ply[row] != 0)
    normalize_roster(section, games, row)
    normalize_dates(section)
    normalize_variant_tag(section, start)
    normalize_fen_tags(section, start)
    keep_values_with_control_bytes(section)
    for index in range(section.original_count):
        list_original(section, section.originals[index])
    return True
