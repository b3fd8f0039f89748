# Learning from a game's tags where it was played, and so whose rules and forms its clocks follow.

cdef enum SiteKind:
    UNKNOWN_SITE
    WEB_PAGE  # a study, a relay, or a server that is not known
    NAMED_PLACE  # a town, or a computer's name
    PLACE_WITH_COUNTRY  # London ENG
    CHESS_GUI
    LICHESS  # this and the later ones are servers, which write their own games' tags
    CHESS_COM
    OTHER_SERVER

cdef struct ClockTags:  # what the tags say that bears on a game's clocks
    Span time_control
    Span site
    Span event
    bint has_time_control  # even as - or ?
    # These come from `note_tag`.
    bint has_fide_id
    bint is_broadcast
    bint has_program
    bint is_berserk[2]


cdef bint is_listed(Span word, const char* words) noexcept nogil:
    """Tell whether `word`, in any case, is one of `words`, which are separated by |."""
    cdef Span rest = span_of(words)
    while size_of(rest):
        if same_text_any_case(word, take_until(&rest, c'|')):
            return True
    return False


cdef bint mentions(Span text, const char* words) noexcept nogil:
    """Tell whether the text has, in any case, one of `words`. They are in small letters, and separated by |."""
    cdef Span rest = span_of(words)
    cdef Span word
    cdef Cursor at
    while size_of(rest):
        word, at = take_until(&rest, c'|'), text.start
        while <size_t>(text.end - at) >= size_of(word):
            if at[0] | 32 == word.start[0] and same_text_any_case(span(at, at + size_of(word)), word):
                return True
            at += 1
    return False


cdef inline bint is_lichess_game(Span site) noexcept nogil:
    return size_of(site) == 28 and memcmp(site.start, b"https://lichess.org/", 20) == 0


cdef inline bint is_chess_com_game(Span site) noexcept nogil:
    return size_of(site) == 9 and memcmp(site.start, b"Chess.com", 9) == 0


cdef bint ends_in_country(Span site) noexcept nogil:
    cdef int back
    if size_of(site) < 5 or site.end[-4] != c' ':
        return False
    for back in range(1, 4):
        if not c'A' <= site.end[-back] <= c'Z':
            return False
    return True


cdef SiteKind look_up_site_kind(Span site) noexcept nogil:
    if not size_of(site):
        return UNKNOWN_SITE
    if ends_in_country(site) and starts_with(site.end - 3, site.end, b"INT"):  # an editor's record of online play
        return WEB_PAGE
    if mentions(site, b"/broadcast|/study|/events"):
        return WEB_PAGE
    if mentions(site, b"lichess.org"):
        return LICHESS
    if mentions(site, b"chess.com"):
        return CHESS_COM
    if mentions(site, b"freechess.org|fics|chessclub.com|internet chess|playchess|pychess.org"):
        return OTHER_SERVER
    if same_text(site, span_of(b"ICC")):
        return OTHER_SERVER
    if mentions(site, b"chessgui"):
        return CHESS_GUI
    if mentions(site, b"://|.com|.org|online"):
        return WEB_PAGE
    return PLACE_WITH_COUNTRY if ends_in_country(site) else NAMED_PLACE


cdef inline SiteKind site_kind_of(Span site) noexcept nogil:
    return LICHESS if is_lichess_game(site) else CHESS_COM if is_chess_com_game(site) else look_up_site_kind(site)


cdef inline bint says_correspondence(const ClockTags* tags) noexcept nogil:
    if mentions(tags.event, b"correspondence") or mentions(tags.site, b"iccf"):
        return True
    return is_listed(tags.time_control, b"correspondence|daily")


cdef inline void note_berserk_tag(ClockTags* tags, Span name, Span value) noexcept nogil:
    if size_of(name) == 12 and name.end[-1] | 32 == c'k' and is_listed(name, b"WhiteBerserk|BlackBerserk"):
        tags.is_berserk[lower(name.start[0]) == c'b'] = is_listed(trimmed(value), b"true|1|yes")


cdef void note_tag(ClockTags* tags, int kind, Span name, Span value) noexcept nogil:
    if kind == WHITE_FIDE_ID_TAG or kind == BLACK_FIDE_ID_TAG:
        tags.has_fide_id |= read_number(&value.start, value.end, 18) > 0
    elif is_other_or_added(kind):
        note_berserk_tag(tags, name, value)
        tags.is_broadcast |= starts_with(name.start, name.end, b"Broadcast")
        tags.is_broadcast |= starts_with(value.start, value.end, b"https://lichess.org/broadcast/")
        if size_of(value) == 7 and is_listed(name, b"WhiteType|BlackType"):
            tags.has_program |= same_text_any_case(value, span_of(b"program"))
