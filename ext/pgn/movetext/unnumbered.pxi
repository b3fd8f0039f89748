# Games with no tags, numbers or results, as in training sets. Only the moves show which line starts the next game.

cdef enum:
    SURE_OPENING = 4  # plies from the start position that are no accident, even if a bad move follows

cdef struct Reach:
    int plies
    Cursor stop  # at the first word that cannot be played, or past the text


cdef Reach reach_from(Parser* parser, const Board* start, Span text) noexcept nogil:
    cdef Board board = start[0]
    cdef int plies = 0
    cdef Token token = next_token(&parser.tokenizer, text.start)
    cdef Move move
    while token.text.start < text.end and token.kind != UNREADABLE_TOKEN:
        if token.kind in (RESULT_TOKEN, OPEN_TOKEN, TAG_TOKEN):
            return Reach(plies, text.end)
        if token.kind == MOVE_TOKEN:
            move = first_reading(parser, &token, &board)
            if move == NO_MOVE:
                break
            play_unchecked(&board, move)
            plies += 1
        token = next_token(&parser.tokenizer, token.text.end)
        parser.tokenizer.furthest = max(parser.tokenizer.furthest, token.text.end)
    return Reach(plies, min(token.text.start, text.end))


cdef Span line_at(const Parser* parser, Cursor at) noexcept nogil:
    """As far as a decision may look."""
    return trimmed(span(at, line_end(at, within(at, parser.tokenizer.end, PEEK))))


cdef Span paragraph_at(const Parser* parser, Cursor at) noexcept nogil:
    cdef Cursor near = within(at, parser.tokenizer.end, PEEK)
    cdef Span text = span(at, line_end(at, near))
    at = skip_space(text.end, near)
    while at < near and count_line_breaks(text.end, at, parser.tokenizer.end) == 1:
        text.end = line_end(at, near)
        at = skip_space(text.end, near)
    return text


cdef bint starts_unnumbered_game(Parser* parser, const Token* token) noexcept nogil:
    """Whether the token starts a line that reads from the start position, and not as more of this game."""
    cdef const Game* game = &parser.game
    cdef Cursor at = token.text.start
    cdef int64_t line_breaks = line_breaks_before(parser, at)
    if line_breaks == 0 or game.depth or game.ply == 0:
        return False
    cdef Span line = line_at(parser, at)
    cdef Span text = paragraph_at(parser, at) if line_breaks > 1 else line
    cdef Reach anew = reach_from(parser, &game.start, text)
    if anew.plies == 0:
        return False
    cdef Reach onward = reach_from(parser, &game.board, text)
    cdef bint is_whole = anew.stop >= line.end
    cdef bint is_telling = anew.plies >= (2 if line_breaks > 1 else SURE_OPENING)
    if anew.stop <= onward.stop:
        if anew.stop == onward.stop and is_whole and is_telling:
            warn(parser, REPAIRED, game.ply + 1, line, b"this line was read as more moves, but could be a new game")
        return False
    if is_checkmate(&game.board) or anew.plies >= onward.plies + SURE_OPENING:
        return True
    if is_whole and not is_telling:
        warn(parser, REPAIRED, game.ply + 1, line, b"this line was read as a new game, since it does not fit this one")
    return is_whole


cdef bint follows_bad_unnumbered_game(Parser* parser, const Token* token) noexcept nogil:
    """The like after an error, when the position is lost, and perhaps the notation."""
    cdef int64_t line_breaks = line_breaks_before(parser, token.text.start)
    cdef int own_notation = parser.tokenizer.notation
    cdef bint starts = False
    cdef int notation
    cdef Reach anew
    if line_breaks == 0:
        return False
    cdef Span line = line_at(parser, token.text.start)
    for notation in range(NOTATION_COUNT):
        if not starts and (parser.detects_notation or notation == own_notation):
            parser.tokenizer.notation = notation
            anew = reach_from(parser, &parser.game.start, line)
            starts = anew.plies >= (SURE_OPENING if anew.stop < line.end else 1 if line_breaks > 1 else 3)
    parser.tokenizer.notation = own_notation
    return starts


cdef Cursor read_plain_moves_on_line(Parser* parser, Cursor at) noexcept nogil:
    """The short cut, kept from the next line's first move. Numbered moves would carry it over the line's end."""
    cdef Cursor stop = line_end(at, within(at, parser.tokenizer.end, PEEK))
    if memchr(at, c'.', stop - at):
        return at
    return read_plain_moves(parser, at, within(stop, parser.tokenizer.end, STRETCH_SLACK))
