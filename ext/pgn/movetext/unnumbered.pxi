# Splitting games that have no tags, numbers or results, as in training sets. Only the moves show where one starts.

cdef enum:
    CONVINCING_PLIES = 4  # plies from the start position that are no accident, even if a bad move follows

cdef struct PlayablePrefix:
    int plies
    Cursor stop  # at the first word that cannot be played, or past the text


cdef PlayablePrefix playable_prefix(Parser* parser, const Board* start, Span text) noexcept nogil:
    """Return how much of the text can be played from this position."""
    cdef Board board = start[0]
    cdef int plies = 0
    cdef Token token = next_token(&parser.tokenizer, text.start)
    cdef Move move
    while token.text.start < text.end and token.kind != UNREADABLE_TOKEN:
        if token.kind in (RESULT_TOKEN, OPEN_TOKEN, TAG_TOKEN):
            return PlayablePrefix(plies, text.end)
        if token.kind == MOVE_TOKEN:
            move = first_fitting_move(parser, &token, &board)
            if move == NO_MOVE:
                break
            play_unchecked(&board, move)
            plies += 1
        token = look_ahead(&parser.tokenizer, token.text.end)
    return PlayablePrefix(plies, min(token.text.start, text.end))


cdef Span line_at(const Parser* parser, Cursor at) noexcept nogil:
    """Return the line of text that starts at `at`, up to PEEK bytes."""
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
    """Tell whether the token starts a line that reads from the start position, and not as more of this game."""
    cdef const Game* game = &parser.game
    cdef Cursor at = token.text.start
    cdef int64_t line_breaks = line_breaks_before(parser, at)
    if line_breaks == 0 or game.depth or game.ply == 0:
        return False
    cdef Span line = line_at(parser, at)
    cdef Span text = paragraph_at(parser, at) if line_breaks > 1 else line
    cdef PlayablePrefix as_new = playable_prefix(parser, &game.start, text)
    if as_new.plies == 0:
        return False
    cdef PlayablePrefix as_more = playable_prefix(parser, &game.board, text)
    cdef bint is_whole = as_new.stop >= line.end
    cdef bint is_convincing = as_new.plies >= (2 if line_breaks > 1 else CONVINCING_PLIES)
    if as_new.stop <= as_more.stop:
        if as_new.stop == as_more.stop and is_whole and is_convincing:
            warn(parser, REPAIRED, game.ply + 1, line, b"this line was read as more moves, but could be a new game")
        return False
    if is_checkmate(&game.board) or as_new.plies >= as_more.plies + CONVINCING_PLIES:
        return True
    if is_whole and not is_convincing:
        warn(parser, REPAIRED, game.ply + 1, line, b"this line was read as a new game, since it does not fit this one")
    return is_whole


cdef bint follows_bad_unnumbered_game(Parser* parser, const Token* token) noexcept nogil:
    """Tell whether the token starts a new game after an error, which lost the position and perhaps the notation."""
    cdef int64_t line_breaks = line_breaks_before(parser, token.text.start)
    cdef int own_notation = parser.tokenizer.notation
    cdef bint starts = False
    cdef int notation
    cdef PlayablePrefix as_new
    if line_breaks == 0:
        return False
    cdef Span line = line_at(parser, token.text.start)
    for notation in range(NOTATION_COUNT):
        if not starts and (parser.detects_notation or notation == own_notation):
            parser.tokenizer.notation = notation
            as_new = playable_prefix(parser, &parser.game.start, line)
            starts = as_new.plies >= (CONVINCING_PLIES if as_new.stop < line.end else 1 if line_breaks > 1 else 3)
    parser.tokenizer.notation = own_notation
    return starts


cdef Cursor read_fast_moves_on_line(Parser* parser, Cursor at) noexcept nogil:
    """Take the fast path to this line's end at most. It is not taken with numbers, which would carry it further."""
    cdef Cursor stop = line_end(at, within(at, parser.tokenizer.end, PEEK))
    if memchr(at, c'.', stop - at):
        return at
    return read_fast_moves(parser, at, within(stop, parser.tokenizer.end, SCAN_SLACK))
