# Parsing a chunk of input as a series of items: games, stray text and the space between them.
#
# The parser carries nothing from one item to the next but its place. So a chunk that starts where an
# item does can be read alone, and gives the rows that reading the whole input would.

cdef enum ChunkEnd:
    MORE_FOLLOWS
    INPUT_ENDS
    INPUT_WAS_CUT

cdef struct ChunkItem:  # a game, a match or stray text
    int64_t start
    int64_t end
    int64_t line  # of its start, as in a Place
    int64_t column
    int64_t ids  # used up in the chunk, by this item and those before it
    int64_t games  # kept, by this item and those before it

cdef struct Chunk:
    Span text
    Cursor stop  # no item that starts here or later is read
    ChunkEnd end
    bint is_table  # each item is a row
    Cursor utf8_end  # up to here the text is UTF-8, with no NUL
    Cursor nul_run  # where the next starts, or the text's end
    int64_t max_games
    int64_t plies
    int64_t games
    Column items  # an array of ChunkItem
    bint ends_open  # more text could still change the last item, were it to follow the input's end
    int64_t legacy_line  # the first line that is not UTF-8, or 0
    # To skip the games that are not wanted: a skim of the same text, or NULL, and a byte for each of its ids.
    const Chunk* skim
    const uint8_t* wanted
    size_t skim_index  # of its first item that does not lie behind


cdef Cursor read_item(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Parse the game, stray text or white space that starts at `at`, and return its end."""
    parser.in_game = False
    if space_size(at, parser.tokenizer.end):
        # Bounded, so that endless white space is not mistaken for one item that never ends.
        return max(skip_space(at, within(at, parser.tokenizer.end, PEEK)), at + space_size(at, parser.tokenizer.end))
    if at[0] == c'%' and is_line_start(&parser.tokenizer, at):
        return line_end(at, parser.tokenizer.end)
    return detect_and_read_game(parser, at, before) if starts_game(parser, at) else read_stray_text(parser, at)


cdef Cursor drop_cut_game(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Report a game that damage cuts off, and keep it only as text, since it may look whole and not be."""
    cdef Span text = span(at, parser.tokenizer.end)
    discard_item(parser, before)
    parser.in_game = False
    report(parser, TRUNCATED, NO_PLY, text, text, b"the source is cut short or damaged in this game")
    return text.end


cdef Cursor read_item_if_final(Parser* parser, Chunk* chunk, Cursor at) noexcept nogil:
    """Parse one item and return its end; or return NULL, with no rows added, if later text could change it."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    if unlikely(chunk.is_table):
        return read_table_row(parser, at, chunk.text.end, chunk.end != MORE_FOLLOWS)
    cdef RowCounts before = count_rows(parser.rows)
    if unlikely(chunk.nul_run < at):
        chunk.nul_run = find_nul_run(at, chunk.text.end)
    cdef Cursor end = within(at, chunk.text.end if chunk.nul_run == at else chunk.nul_run, MAX_GAME_BYTES + LOOKAHEAD)
    if unlikely(end != tokenizer.end):
        tokenizer.end = end
        forget_open_comment(tokenizer)
    cdef bint ends_at_nuls = tokenizer.end == chunk.nul_run != chunk.text.end
    tokenizer.end_is_final = ends_at_nuls or (tokenizer.end == chunk.text.end and chunk.end != MORE_FOLLOWS)
    tokenizer.furthest = at
    cdef Cursor item_end = read_nul_run(parser, at) if unlikely(chunk.nul_run == at) else read_item(parser, at, before)
    if tokenizer.end_is_final:
        if (ends_at_nuls or chunk.end == INPUT_WAS_CUT) and parser.in_game and item_end == tokenizer.end:
            if parser.game.marker.end != item_end or not size_of(parser.game.marker):
                return drop_cut_game(parser, at, before)
        return item_end
    if tokenizer.end - max(item_end, tokenizer.furthest) >= LOOKAHEAD:
        return item_end
    if tokenizer.end == chunk.text.end:
        discard_item(parser, before)
        return NULL
    if parser.in_game:
        discard_item(parser, before)
        return read_game(parser, at, True)
    return item_end


cdef inline Cursor skip_unwanted_game(Parser* parser, Chunk* chunk, Cursor at) noexcept nogil:
    """Step over the game that starts here and return its end; or return NULL if it, or either board, is wanted."""
    cdef size_t count = item_count(chunk.skim)
    cdef int64_t offset = at - chunk.text.start
    while chunk.skim_index < count and item_at(chunk.skim, chunk.skim_index).start < offset:
        chunk.skim_index += 1
    if chunk.skim_index == count:
        return NULL
    cdef const ChunkItem* item = item_at(chunk.skim, chunk.skim_index)
    cdef int64_t first_id = item[-1].ids if chunk.skim_index else 0
    if item.start != offset or item.ids == first_id or chunk.wanted[first_id] or chunk.wanted[item.ids - 1]:
        return NULL
    parser.place = parser.item_place = Place(at, item.line, item.column, chunk.is_table)
    parser.game_id += item.ids - first_id
    chunk.ends_open = chunk.skim.ends_open and chunk.skim_index + 1 == count
    return chunk.text.start + item.end


cdef Cursor read_items(Parser* parser, Chunk* chunk) noexcept nogil:
    """Parse the chunk's items, and return the start of the first one that was not parsed."""
    cdef Cursor at = chunk.text.start
    cdef Cursor item_end
    cdef size_t problems
    cdef ChunkItem item
    cdef size_t sound_bytes = chunk.skim.utf8_end - chunk.skim.text.start if chunk.skim else 0
    chunk.utf8_end = skip_sound_text(within(at, chunk.text.end, sound_bytes), chunk.text.end)
    chunk.nul_run = find_nul_run(chunk.utf8_end, chunk.text.end)
    parser.tokenizer.start = at
    parser.tokenizer.starts_line = parser.place.column == 0
    while at < chunk.stop and chunk.games < chunk.max_games:
        parser.item_game_id = parser.game_id
        problems = parser.rows.problems.code.rows
        if likely(is_line_break(at[0])) and chunk.text.end - at > LOOKAHEAD + PEEK and not chunk.is_table:
            at += 1  # counting columns here would go back over the whole of the game's last line
            continue
        item_end = skip_unwanted_game(parser, chunk, at) if unlikely(chunk.skim != NULL) else <Cursor>NULL
        if item_end == NULL:
            move_place(&parser.place, at, chunk.text.end)
            parser.item_place = parser.place
            item_end = read_item_if_final(parser, chunk, at)
            if item_end == NULL:
                break
            if parser.in_game:
                parser.game_id += 1
                chunk.games += parser.game_id - parser.item_game_id
                chunk.plies += parser.item_plies
                chunk.ends_open = not (size_of(parser.game.marker) or chunk.is_table)
            else:
                chunk.ends_open |= problems != parser.rows.problems.code.rows
        if parser.game_id != parser.item_game_id or problems != parser.rows.problems.code.rows:
            item = ChunkItem(
                at - chunk.text.start, item_end - chunk.text.start, parser.item_place.line, parser.item_place.column,
                parser.game_id, chunk.games,
            )
            put_record(&chunk.items, &item, sizeof(ChunkItem))
        at = item_end
    move_place(&parser.place, at, chunk.text.end)
    return at
