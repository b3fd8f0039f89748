# Reporting errors and warnings as rows of the problems table.

cdef enum Code:
    REPAIRED
    NULL_MOVE_PLAYED
    RESULT_CONFLICT
    MOVE_NUMBER
    STRAY_TEXT
    GUESSED_VARIANT
    UNSETTLED
    ILLEGAL  # this and the later ones are errors
    AMBIGUOUS
    UNREADABLE
    TRUNCATED
    BAD_FEN
    UNSUPPORTED_VARIANT
    LIMIT


cdef inline const char* code_names() noexcept nogil:
    return (
        b"repaired null_move result_conflict move_number stray_text guessed_variant unsettled "
        b"illegal ambiguous unreadable truncated bad_fen unsupported_variant limit"
    )


cdef enum:
    MESSAGE_SIZE = 1024
    NO_PLY = -1


cdef void report(Parser* parser, Code code, int ply, Span token, Span unread, const char* message) noexcept nogil:
    """Add a problem at `token`. `unread` is the text that it kept from being parsed, which is stored with it."""
    cdef ProblemColumns* problems = &parser.rows.problems
    if parser.in_game and code < ILLEGAL and not size_of(unread):
        parser.game.warnings += 1
        if parser.game.warnings > MAX_WARNINGS:
            return
    parser.game.errors += code >= ILLEGAL
    parser.game.codes_seen |= 1 << code
    if token.start < parser.place.at:
        parser.place = parser.item_place
    move_place(&parser.place, token.start, parser.tokenizer.end)
    put_number(&problems.source_line, parser.place.line)
    put_number(&problems.source_column, parser.place.column + 1)
    put_optional(&problems.game_id, parser.game_id, parser.in_game)
    put_optional(&problems.ply, ply, ply != NO_PLY)
    put_number(&problems.severity, code >= ILLEGAL)
    put_number(&problems.code, code)
    put_bytes(&problems.token, span_of(quoted(token).text))
    put_bytes(&problems.message, span_of(message))
    unread = trimmed(unread)
    if size_of(unread):
        put_text(&problems.unread, unread)
    else:
        put_null(&problems.unread)


cdef void warn(Parser* parser, Code code, int ply, Span token, const char* format, ...) noexcept nogil:
    """Add a warning, whose message is made as by printf."""
    cdef char message[MESSAGE_SIZE]
    cdef va_list arguments
    va_start(arguments, format)
    vsnprintf(message, MESSAGE_SIZE, format, arguments)
    va_end(arguments)
    report(parser, code, ply, token, span(token.end, token.end), message)


cdef inline bint has_reported(const Parser* parser, Code code) noexcept nogil:
    return parser.game.codes_seen >> code & 1
