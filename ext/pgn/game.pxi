# One game, from its first tag to its row.

cdef void begin_game(Reader* reader, int own_board) noexcept nogil:
    memset(&reader.game, 0, sizeof(Game))
    reader.game.match.own_board = own_board
    reader.game.is_complete = True
    reader.in_game = True
    clear_readings(&reader.readings)


cdef void settle_result(Reader* reader) noexcept nogil:
    """The tag outranks the movetext. A mate that contradicts them is only reported."""
    cdef Game* game = &reader.game
    cdef Span tag = tag_text(reader, RESULT_TAG)
    cdef Cursor at = tag.start
    cdef char message[MESSAGE_SIZE]
    cdef Quote tag_shown, marker_shown
    game.result = read_result(&at, tag.end)
    if at != tag.end or not size_of(tag):
        game.result = game.said_result if ends_in_closing_words(game) else UNDECIDED
        game.result = game.marked_result if size_of(game.marker) else game.result
    if at != tag.end and not same_text(tag, shortened(game.marker, size_of(tag))):
        snprintf(
            message, MESSAGE_SIZE, b"the Result tag's '%s' is no result, so the game's is %s",
            quote(&tag_shown, tag), RESULT_NAMES[<int>game.result],
        )
        warn(reader, RESULT_CONFLICT, NO_PLY, tag, message)
    cdef bint has_conflict = size_of(game.marker) and game.marked_result != game.result
    if game.match.own_board and game.result < DRAWN:  # a match's result is board A's, and partners differ in colour
        game.result = <Result>(game.result ^ 1)
    if has_conflict:
        snprintf(
            message, MESSAGE_SIZE, b"the Result tag says %s but the moves end with %s",
            quote(&tag_shown, tag), quote(&marker_shown, game.marker),
        )
        warn(reader, RESULT_CONFLICT, NO_PLY, game.marker, message)
    elif game.has_start and (game.result == DRAWN or <Color>game.result == game.board.turn):
        if is_checkmate(&game.board):
            snprintf(
                message, MESSAGE_SIZE, b"the result is %s but %s is checkmated",
                RESULT_NAMES[<int>game.result], color_name(game.board.turn),
            )
            warn(reader, RESULT_CONFLICT, game.ply, game.marker if size_of(game.marker) else tag, message)


cdef Cursor refuse_surplus_tags(Reader* reader) noexcept nogil:
    cdef Tag tag = reader.header.lines[MAX_TAGS].tag
    cdef Span first = tag.whole
    cdef Cursor end = reader.tokenizer.end
    cdef Cursor at = skip_space(first.end, end)
    while peek(at, end) == c'[' and parse_tag(&tag, at, end):
        at = skip_space(tag.whole.end, end)
    cdef Token last = skip_line(reader, at, False)
    reader.game.is_complete = False
    report(reader, LIMIT, NO_PLY, first, span(first.start, last.text.end), b"a game may have at most 1,000 tags")
    return last.text.end


cdef inline bint ends_inside_a_tag(const Reader* reader) noexcept nogil:
    cdef Cursor end = reader.tokenizer.end
    cdef const Header* header = &reader.header
    return header.size and header.lines[header.size - 1].tag.whole.end == end and end[-1] != c']'


cdef Cursor read_board(Reader* reader, Cursor at, bint is_oversized, int own_board) noexcept nogil:
    cdef Span rest
    begin_game(reader, own_board)
    at = collect_tags(reader, at)
    cdef bint has_surplus_tags = reader.header.size > MAX_TAGS
    reader.header.size -= has_surplus_tags
    index_tags(reader)
    if is_oversized:
        rest = span(reader.header.lines[MAX_TAGS].tag.whole.start if has_surplus_tags else at, reader.tokenizer.end)
        reader.game.is_complete = False
        report(reader, LIMIT, NO_PLY, rest, rest, b"a game may take at most 64 MiB")
        at = rest.end
    elif has_surplus_tags:
        at = refuse_surplus_tags(reader)
    elif ends_inside_a_tag(reader):
        rest = reader.header.lines[reader.header.size - 1].tag.whole
        at = give_up(reader, TRUNCATED, NO_PLY, rest, at, b"the text ends in the middle of a tag")
    else:
        rest.end = set_up(reader, at)
        if unlikely(reader.header.size == 0):
            reader.game.is_unnumbered = first_word(reader, at).kind != NUMBER_TOKEN
        if unlikely(reader.skims) and not rest.end:
            rest.end = skim_movetext(reader, at)
        at = rest.end if rest.end else read_movetext(reader, at)
    settle_result(reader)
    settle_readings(reader)
    if reader.keeps_games:
        put_game(reader)
    return at


cdef Cursor read_game(Reader* reader, Cursor at, bint is_oversized) noexcept nogil:
    """Read the game, or the two of a match, that start at `at`, and return their end."""
    cdef Cursor end = read_board(reader, at, is_oversized, 0)
    reader.item_plies = reader.game.ply
    if unlikely(reader.game.match.is_on):
        reader.game_id += 1
        end = max(end, read_board(reader, at, is_oversized, 1))
        reader.item_plies += reader.game.ply
    return end
