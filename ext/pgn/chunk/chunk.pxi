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
    chunk.text, chunk.stop, chunk.end, chunk.max_games = text, text.start + stop, end, max_games


cdef inline size_t item_count(const Chunk* chunk) noexcept nogil:
    return chunk.items.text_size // sizeof(ChunkItem)


cdef inline const ChunkItem* item_at(const Chunk* chunk, size_t index) noexcept nogil:
    return <const ChunkItem*>chunk.items.text + index


cdef Progress parse_chunk(Parser* parser, Chunk* chunk, int64_t column, bint keeps_all) noexcept nogil:
    """Parse a chunk that starts `column` characters into its line, and return how far that got.

    If it `keeps_all` of its games, with their moves, room is reserved for as many rows as the last chunk gave.
    """
    parser.place = Place(chunk.text.start, 0, column, chunk.is_table)
    cache_source_language(parser)
    if keeps_all:
        reserve_by_hints(parser.rows, &parser.last_sizes, chunk.stop - chunk.text.start)
    cdef int64_t consumed = read_items(parser, chunk) - chunk.text.start
    record_sizes(&parser.last_sizes, parser.rows, consumed)
    chunk.legacy_line = line_of_legacy_text(chunk.text, chunk.utf8_end, parser.place.at)
    cdef Place legacy = Place(chunk.text.start, 0, 0, True)
    if chunk.legacy_line and chunk.is_table:
        pass_row_ends(&legacy, skip_utf8(chunk.utf8_end, chunk.text.end))
        chunk.legacy_line = 1 + legacy.line
    return Progress(consumed, parser.place.line, parser.place.column, parser.game_id, chunk.games)


cdef Progress progress_by(const Chunk* chunk, Span text, int64_t offset, int64_t column) noexcept nogil:
    """Return the progress after the last item that ends by `offset`. `text` and `column` are those that were parsed."""
    cdef size_t count = item_count(chunk)
    while count and item_at(chunk, count - 1).end > min(offset, <int64_t>size_of(text)):
        count -= 1
    if count == 0:
        return Progress(0, 0, column, 0, 0)
    cdef const ChunkItem* item = item_at(chunk, count - 1)
    cdef Place place = Place(text.start, 0, column, chunk.is_table)
    move_place(&place, text.start + item.end, text.end)
    return Progress(item.end, place.line, place.column, item.ids, item.games)
