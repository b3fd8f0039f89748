# The names under which other programs look for tags and variants.


cdef TagList USUAL_TAGS


cdef void init_usual_names() noexcept nogil:
    cdef Span names = span_of(  # besides those that the parser knows
        # The standard, and its supplement on clocks
        b"Annotator BlackNA BlackType BlackUSCF Board EventDate EventSponsor Mode NIC PlyCount Section SetUp Stage "
        b"SubVariation Time WhiteNA WhiteType WhiteUSCF BlackClock Clock WhiteClock "
        # Lichess
        b"BlackBerserk BlackRatingDiff BroadcastName BroadcastURL ChapterMode ChapterName ChapterURL GameId GameURL "
        b"LichessId LichessURL Orientation StudyName WhiteBerserk WhiteRatingDiff "
        # chess.com
        b"BlackCountry BlackUrl CurrentPosition ECOUrl EndDate EndTime Link Match StartTime Timezone Tournament "
        b"WhiteCountry WhiteUrl "
        # ChessBase and The Week in Chess
        b"BlackTeam BlackTeamCountry EventCategory EventCountry EventRounds EventType Source SourceDate SourceQuality "
        b"SourceTitle SourceVersion SourceVersionDate WhiteTeam WhiteTeamCountry "
        # FICS and Cute Chess
        b"BlackIsComp BlackRD FICSGamesDBGameNo WhiteIsComp WhiteRD "
        b"BlackTimeControl GameDuration GameEndTime GameStartTime TerminationDetails WhiteTimeControl"
    )
    cdef int kind
    for kind in range(EVENT_TAG, tag_kind_count):
        find_or_add_tag(&USUAL_TAGS, span_of(KNOWN_TAGS[kind].name))
    while size_of(names):
        find_or_add_tag(&USUAL_TAGS, next_field(&names))


cdef uint8_t* write_tag_name(uint8_t* out, Span name) noexcept nogil:
    """Write a name in its usual case, or else as a capital and then letters, digits and _. Its size is unchanged."""
    cdef const ListedTag* usual = find_tag(&USUAL_TAGS, name)
    cdef uint8_t byte
    cdef size_t index
    if usual:
        return write_span(out, usual.name)
    for index in range(size_of(name)):
        byte = name.start[index]
        if is_letter(byte):
            out[index] = byte if index else byte & ~32
        else:
            out[index] = byte if is_digit(byte) else c'_'
    return out + size_of(name)


cdef const char* usual_variant_name(int variant, Span written) noexcept nogil:
    """Return the name to export. `written` is the tag's text, which may tell rules apart that `variant` does not."""
    if variant == STANDARD and is_spelt_as(written, span_of(b"fromposition")):
        return b"From Position"
    if variant == ANTICHESS and is_spelt_as(written, span_of(b"giveaway")):
        return b"Giveaway"
    if variant == ANTICHESS and lower(peek(written.start, written.end)) == c's':
        return b"Suicide"
    return RULES[variant].title
