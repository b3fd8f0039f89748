# Parsing one chunk of input from start to finish, and telling how far the parser got.

cdef struct Progress:  # how much of a chunk lies before some offset
    int64_t offset
    int64_t lines
    int64_t column
    int64_t ids
    int64_t games


cdef void open_chunk(Chunk* chunk, Span text, size_t stop, ChunkEnd end, int64_t max_games) noexcept nogil:
    """Prepare to parse the items that start in the first `stop` bytes of `text`, which the chunk borrows."""
    memset(chunk, 0, sizeof(Chunk))
    declare_text(&chunk.items, b"items")
    declare_text(&chunk.skip_list, b"skip_list")
    chunk.text, chunk.stop, chunk.end, chunk.max_games = text, text.start + stop, end, max_games


cdef void close_chunk(Chunk* chunk) noexcept nogil:
    release(&chunk.items)
    release(&chunk.skip_list)


cdef inline size_t item_count(const Chunk* chunk) noexcept nogil:
    return chunk.items.text_size // sizeof(ChunkItem)


cdef inline const ChunkItem* item_at(const Chunk* chunk, size_t index) noexcept nogil:
    return <const ChunkItem*>chunk.items.text + index


cdef void list_games_to_skip(Chunk* chunk, const Chunk* skimmed, const uint8_t* wanted) noexcept nogil:
    """Have the chunk skip each game whose byte in `wanted` is 0. A match is kept if either of its boards is wanted.

    `skimmed` must be a skim of the same text, and `wanted` must have a byte for each of its ids.
    """
    cdef const ChunkItem* item
    cdef SkippedGame game
    cdef int64_t ids = 0
    cdef size_t index
    for index in range(item_count(skimmed)):
        item = item_at(skimmed, index)
        if item.ids > ids and not wanted[ids] and not wanted[item.ids - 1]:
            game = SkippedGame(item.start, item.end, item.ids - ids, skimmed.ends_open)
            game.ends_open &= index + 1 == item_count(skimmed)
            put_record(&chunk.skip_list, &game, sizeof(SkippedGame))
        ids = item.ids
    chunk.skipped = <const SkippedGame*>chunk.skip_list.text
    chunk.skipped_end = chunk.skipped + chunk.skip_list.text_size // sizeof(SkippedGame)


cdef Progress parse_chunk(Parser* parser, Chunk* chunk, int64_t column, bint keeps_all) noexcept nogil:
    """Parse a chunk that starts `column` characters into its line, and return how far that got.

    If it `keeps_all` of its games, with their moves, room is reserved for as many rows as the last chunk gave.
    """
    parser.place = Place(chunk.text.start, 0, column)
    if keeps_all:
        reserve_by_hints(parser.rows, &parser.last_sizes, chunk.stop - chunk.text.start)
    cdef int64_t consumed = read_items(parser, chunk) - chunk.text.start
    record_sizes(&parser.last_sizes, parser.rows, consumed)
    chunk.legacy_line = line_of_legacy_text(chunk.text, chunk.utf8_end, parser.place.at)
    return Progress(consumed, parser.place.line, parser.place.column, parser.game_id, chunk.games)


cdef Progress progress_by(const Chunk* chunk, Span text, int64_t offset, int64_t column) noexcept nogil:
    """Return the progress after the last item that ends by `offset`. `text` and `column` are those that were parsed."""
    cdef size_t count = item_count(chunk)
    while count and item_at(chunk, count - 1).end > min(offset, <int64_t>size_of(text)):
        count -= 1
    if count == 0:
        return Progress(0, 0, column, 0, 0)
    cdef const ChunkItem* item = item_at(chunk, count - 1)
    cdef Place place = Place(text.start, 0, column)
    move_place(&place, text.start + item.end, text.end)
    return Progress(item.end, place.line, place.column, item.ids, item.games)
