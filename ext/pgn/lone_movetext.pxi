# Parsing movetext that is the argument of a search or a SQL function, and not part of a file.

cdef const char* first_error(Parser* parser) noexcept nogil:
    """Return the message of the first error among the parser's problems, or NULL."""
    cdef ProblemColumns* problems = &parser.rows.problems
    cdef const int64_t* starts = <const int64_t*>problems.message.values
    cdef size_t row
    for row in range(min(problems.severity.rows, problems.message.rows)):
        if problems.severity.values[row] and reserve_text(&problems.message, starts[row + 1] + 1):
            problems.message.text[starts[row + 1]] = 0
            return <const char*>problems.message.text + starts[row]
    return NULL


cdef const char* pack_movetext(Column* packed_moves, Parser* parser, Span text, int variant) noexcept nogil:
    """Parse one game and add its packed moves to the column. Return its first error, or NULL."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    keep_table_rows(parser.rows.tables[PROBLEMS_TABLE], 0)
    tokenizer.start = tokenizer.furthest = parser.place.at = text.start
    tokenizer.end = text.end
    tokenizer.braceless_from = NULL
    forget_open_comment(tokenizer)
    parser.item_place = parser.place
    parser.untagged_variant = SHOWN_VARIANT if variant == ANY_VARIANT else variant
    cdef Cursor end = detect_and_read_game(parser, skip_space(text.start, text.end), count_rows(parser.rows))
    if first_error(parser):
        return first_error(parser)
    if skip_space(end, text.end) != text.end:
        return b"more text follows the end of the game"
    put_packed(packed_moves, &parser.game.start, parser.moves, parser.game.ply, match_moves_of(parser))
    return NULL
