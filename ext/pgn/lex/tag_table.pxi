# The table of tags that the parser knows, and the columns that they fill.
#
# To give a tag a column, add a row at the end of `init_tag_table`. The parser, store/schemas.py and the views follow.

cdef enum:  # a tag's kind is the number of its row
    OTHER_TAG = 0
    EVENT_TAG
    SITE_TAG
    DATE_TAG
    ROUND_TAG
    WHITE_TAG
    BLACK_TAG
    RESULT_TAG
    WHITE_ELO_TAG
    BLACK_ELO_TAG
    WHITE_TITLE_TAG
    BLACK_TITLE_TAG
    WHITE_FIDE_ID_TAG
    BLACK_FIDE_ID_TAG
    ECO_TAG
    OPENING_TAG
    VARIATION_TAG
    TIME_CONTROL_TAG
    TERMINATION_TAG
    UTC_DATE_TAG
    UTC_TIME_TAG
    VARIANT_TAG
    FEN_TAG
    BOARD_A_TAGS  # White, Black and their ratings
    BOARD_B_TAGS = BOARD_A_TAGS + 4
    FIRST_ADDED_TAG = BOARD_B_TAGS + 4  # rows from here on are newer than the first databases, and need no constant
    MAX_TAG_KINDS = 48

cdef enum TagParser:  # how a tag's value becomes its column's
    NO_COLUMN
    BY_OWN_RULE  # the column depends on more than this tag, so it has code of its own in tags/tag_columns.pxi
    AS_TEXT
    AS_RATING
    AS_ID

cdef struct KnownTag:
    const char* name
    const char* column
    TagParser parser

cdef struct NameWords:
    uint64_t head
    uint64_t tail

cdef const uint64_t CASE_BITS = 0x2020202020202020ULL
cdef KnownTag KNOWN_TAGS[MAX_TAG_KINDS]
cdef int tag_kind_count
cdef uint8_t COLUMN_TAGS[MAX_TAG_KINDS]  # the kinds whose parsers alone fill their columns
cdef int column_tag_count
cdef NameWords TAG_WORDS[MAX_TAG_KINDS]
cdef uint8_t TAG_SLOTS[256]  # an open hash table of kinds


cdef void init_tag_table() noexcept nogil:
    define_tag(b"", NULL, NO_COLUMN)  # OTHER_TAG
    define_tag(b"Event", b"event", AS_TEXT)
    define_tag(b"Site", b"site", AS_TEXT)
    define_tag(b"Date", b"date", BY_OWN_RULE)
    define_tag(b"Round", b"round", AS_TEXT)
    define_tag(b"White", b"white", AS_TEXT)
    define_tag(b"Black", b"black", AS_TEXT)
    define_tag(b"Result", b"result", BY_OWN_RULE)
    define_tag(b"WhiteElo", b"white_elo", AS_RATING)
    define_tag(b"BlackElo", b"black_elo", AS_RATING)
    define_tag(b"WhiteTitle", b"white_title", AS_TEXT)
    define_tag(b"BlackTitle", b"black_title", AS_TEXT)
    define_tag(b"WhiteFideId", b"white_fide_id", AS_ID)
    define_tag(b"BlackFideId", b"black_fide_id", AS_ID)
    define_tag(b"ECO", b"eco", AS_TEXT)
    define_tag(b"Opening", b"opening", AS_TEXT)
    define_tag(b"Variation", b"opening_variation", AS_TEXT)
    define_tag(b"TimeControl", b"time_control", AS_TEXT)
    define_tag(b"Termination", b"termination", AS_TEXT)
    define_tag(b"UTCDate", b"played_at", BY_OWN_RULE)
    define_tag(b"UTCTime", b"played_at", BY_OWN_RULE)
    define_tag(b"Variant", NULL, NO_COLUMN)  # the column `variant` has the rules that were used, not this text
    define_tag(b"FEN", b"start_fen", BY_OWN_RULE)
    define_tag(b"WhiteA", NULL, NO_COLUMN)
    define_tag(b"BlackA", NULL, NO_COLUMN)
    define_tag(b"WhiteAElo", NULL, NO_COLUMN)
    define_tag(b"BlackAElo", NULL, NO_COLUMN)
    define_tag(b"WhiteB", NULL, NO_COLUMN)
    define_tag(b"BlackB", NULL, NO_COLUMN)
    define_tag(b"WhiteBElo", NULL, NO_COLUMN)
    define_tag(b"BlackBElo", NULL, NO_COLUMN)


cdef inline NameWords name_words(Span name, Cursor end) noexcept nogil:
    """Return a name of at most 15 bytes as two machine words, padded with zeros."""
    cdef uint8_t copy[16]
    cdef NameWords words
    cdef size_t size = size_of(name)
    if unlikely(end - name.start < 16):
        memset(copy, 0, 16)
        memcpy(copy, name.start, size)
        name.start = copy
    words.head = first_bytes(load64(name.start), size)
    words.tail = first_bytes(load64(name.start + 8), size & 7) & -<uint64_t>(size >> 3)
    return words


cdef inline uint8_t tag_slot(NameWords words) noexcept nogil:
    return (words.head | CASE_BITS) * 0x9E3779B97F4A7C15ULL >> 56


cdef void define_tag(const char* name, const char* column, TagParser parser) noexcept nogil:
    global tag_kind_count, column_tag_count
    cdef Span text = span_of(name)
    if tag_kind_count == MAX_TAG_KINDS or size_of(text) > 15:
        abort()  # the table is fixed, so this shows as soon as the core is loaded
    KNOWN_TAGS[tag_kind_count] = KnownTag(name, column, parser)
    TAG_WORDS[tag_kind_count] = name_words(text, text.end)
    cdef uint8_t slot = tag_slot(TAG_WORDS[tag_kind_count])
    while TAG_SLOTS[slot]:
        slot += 1
    TAG_SLOTS[slot] = tag_kind_count
    if parser >= AS_TEXT:
        COLUMN_TAGS[column_tag_count] = tag_kind_count
        column_tag_count += 1
    tag_kind_count += 1


cdef inline bint is_other_or_added(int kind) noexcept nogil:
    """Tell whether code that wants this tag must look for it by name, since its kind has no constant."""
    return kind == OTHER_TAG or kind >= FIRST_ADDED_TAG


cdef inline int tag_kind(Span name, Cursor end, bint* is_usual_case) noexcept nogil:
    """Return the kind of the tag with this name in any case, or OTHER_TAG. Bytes up to `end` may be loaded."""
    is_usual_case[0] = False
    if size_of(name) > 15:
        return OTHER_TAG
    cdef NameWords words = name_words(name, end)
    cdef uint8_t slot = tag_slot(words)
    cdef const NameWords* known
    while TAG_SLOTS[slot]:
        known = &TAG_WORDS[TAG_SLOTS[slot]]
        if words.head == known.head and words.tail == known.tail:
            is_usual_case[0] = True
            return TAG_SLOTS[slot]
        if same_text_any_case(name, span_of(KNOWN_TAGS[TAG_SLOTS[slot]].name)):
            return TAG_SLOTS[slot]
        slot += 1
    return OTHER_TAG
