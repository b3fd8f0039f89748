# Parsing one game, from its first tag to its row.

cdef void begin_game(Parser* parser, int own_board) noexcept nogil:
    memset(&parser.game, 0, sizeof(Game))
    parser.game.match.own_board = own_board
    parser.game.is_complete = True
    parser.in_game = True
    clear_readings(&parser.readings)


cdef void settle_result(Parser* parser) noexcept nogil:
    """Set the game's result. The tag outranks the movetext, and a mate that contradicts them is only reported."""
    cdef Game* game = &parser.game
    cdef Span tag = tag_text(parser, RESULT_TAG)
    cdef Cursor at = tag.start
    game.result = read_result(&at, tag.end)
    if at != tag.end or not size_of(tag):
        game.result = game.said_result if ends_in_closing_words(game) else UNDECIDED
        game.result = game.marked_result if size_of(game.marker) else game.result
    if at != tag.end and not same_text(tag, shortened(game.marker, size_of(tag))):
        warn(
            parser, RESULT_CONFLICT, NO_PLY, tag, b"the Result tag's '%s' is no result, so the game's is %s",
            quoted(tag).text, RESULT_NAMES[<int>game.result],
        )
    cdef bint has_conflict = size_of(game.marker) and game.marked_result != game.result
    if game.match.own_board and game.result < DRAWN:  # a match's result is board A's, and partners differ in colour
        game.result = <Result>(game.result ^ 1)
    if has_conflict:
        warn(
            parser, RESULT_CONFLICT, NO_PLY, game.marker, b"the Result tag says %s but the moves end with %s",
            quoted(tag).text, quoted(game.marker).text,
        )
    elif game.has_start and game.result in (DRAWN, <Result>game.board.turn) and is_checkmate(&game.board):
        warn(
            parser, RESULT_CONFLICT, game.ply, game.marker if size_of(game.marker) else tag,
            b"the result is %s but %s is checkmated", RESULT_NAMES[<int>game.result], color_name(game.board.turn),
        )


cdef Cursor refuse_surplus_tags(Parser* parser) noexcept nogil:
    """Report that the game has too many tags, and return its end."""
    cdef Tag tag = parser.header.lines[MAX_TAGS].tag
    cdef Span first = tag.whole
    cdef Cursor end = parser.tokenizer.end
    cdef Cursor at = skip_space(first.end, end)
    while peek(at, end) == c'[' and parse_tag(&tag, at, end):
        at = skip_space(tag.whole.end, end)
    cdef Token last = skip_rest_of_moves(parser, at, False)
    parser.game.is_complete = False
    report(parser, LIMIT, NO_PLY, first, span(first.start, last.text.end), b"a game may have at most 1,000 tags")
    return last.text.end


cdef inline bint ends_inside_a_tag(const Parser* parser) noexcept nogil:
    cdef Cursor end = parser.tokenizer.end
    cdef const Header* header = &parser.header
    return header.size and header.lines[header.size - 1].tag.whole.end == end and end[-1] != c']'


cdef void put_game(Parser* parser) noexcept nogil:
    cdef GameColumns* games = &parser.rows.games
    cdef const Game* game = &parser.game
    cdef Ending ending = NO_ENDING
    put_number(&games.game_id, parser.game_id)
    put_number(&games.source_line, parser.item_place.line)
    put_tags(games, parser)
    put_number(&games.notation, notation_used(parser))
    put_number(&games.ply_count, game.ply)
    put_number(&games.complete, game.is_complete)
    put_optional(&games.board, game.match.own_board, game.match.is_on)
    if game.has_start and not parser.skims:
        put_packed(&games.packed_moves, &game.start, parser.moves, game.ply, match_moves_of(parser))
        ending = ending_of(&game.start, parser.moves, game.ply, &game.board)
    else:
        put_null(&games.packed_moves)
    put_optional(&games.ending, ending, ending != NO_ENDING)
    settle_game_increments(parser, ending)
    put_readings(&games.packed_readings, &parser.readings, &parser.encoder)


cdef Cursor read_board(Parser* parser, Cursor at, bint is_oversized, int own_board) noexcept nogil:
    """Parse a game, or one board of a bughouse match, add its rows, and return its end."""
    cdef Span rest
    begin_game(parser, own_board)
    at = collect_tags(parser, at)
    cdef bint has_surplus_tags = parser.header.size > MAX_TAGS
    parser.header.size -= has_surplus_tags
    index_tags(parser)
    if is_oversized:
        rest = span(parser.header.lines[MAX_TAGS].tag.whole.start if has_surplus_tags else at, parser.tokenizer.end)
        parser.game.is_complete = False
        report(parser, LIMIT, NO_PLY, rest, rest, b"a game may take at most 64 MiB")
        at = rest.end
    elif has_surplus_tags:
        at = refuse_surplus_tags(parser)
    elif ends_inside_a_tag(parser):
        rest = parser.header.lines[parser.header.size - 1].tag.whole
        at = give_up(parser, TRUNCATED, NO_PLY, rest, at, b"the text ends in the middle of a tag")
    else:
        rest.end = set_up(parser, at)
        if unlikely(parser.header.size == 0):
            parser.game.is_unnumbered = first_word(parser, at).kind != NUMBER_TOKEN
        if unlikely(parser.skims) and not rest.end:
            rest.end = skim_movetext(parser, at)
        at = rest.end if rest.end else read_movetext(parser, at)
    settle_result(parser)
    settle_readings(parser)
    if parser.keeps_games:
        put_game(parser)
    return at


cdef Cursor read_game(Parser* parser, Cursor at, bint is_oversized) noexcept nogil:
    """Read the game, or the two of a match, that start at `at`, and return their end."""
    cdef Cursor end = read_board(parser, at, is_oversized, 0)
    cdef unsigned int first_codes = parser.game.codes_seen
    parser.item_plies = parser.game.ply
    if unlikely(parser.game.match.is_on):
        parser.game_id += 1
        end = max(end, read_board(parser, at, is_oversized, 1))
        parser.item_plies += parser.game.ply
        parser.game.codes_seen |= first_codes  # detection judges the whole match
    return end
