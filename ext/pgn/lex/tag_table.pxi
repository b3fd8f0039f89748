# The tags that the parser understands, found by name in any case.

cdef enum:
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
    TAG_KINDS = BOARD_B_TAGS + 4

cdef const char* TAG_NAMES[TAG_KINDS]

cdef struct NameWords:
    uint64_t head
    uint64_t tail

cdef const uint64_t CASE_BITS = 0x2020202020202020ULL
cdef NameWords TAG_WORDS[TAG_KINDS]
cdef uint8_t TAG_SLOTS[256]  # an open hash table of kinds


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


cdef void init_tag_names() noexcept nogil:
    cdef int kind
    cdef uint8_t slot
    cdef Span name
    TAG_NAMES[:] = [
        b"", b"Event", b"Site", b"Date", b"Round", b"White", b"Black", b"Result", b"WhiteElo", b"BlackElo",
        b"WhiteTitle", b"BlackTitle", b"WhiteFideId", b"BlackFideId", b"ECO", b"Opening", b"Variation",
        b"TimeControl", b"Termination", b"UTCDate", b"UTCTime", b"Variant", b"FEN",
        b"WhiteA", b"BlackA", b"WhiteAElo", b"BlackAElo", b"WhiteB", b"BlackB", b"WhiteBElo", b"BlackBElo",
    ]
    for kind in range(EVENT_TAG, TAG_KINDS):
        name = span_of(TAG_NAMES[kind])
        TAG_WORDS[kind] = name_words(name, name.end)
        slot = tag_slot(TAG_WORDS[kind])
        while TAG_SLOTS[slot]:
            slot += 1
        TAG_SLOTS[slot] = kind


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
        if same_text_any_case(name, span_of(TAG_NAMES[TAG_SLOTS[slot]])):
            return TAG_SLOTS[slot]
        slot += 1
    return OTHER_TAG
