# Finding the games whose moves are another game's, or begin them, without pairing the games.
#
# A game has a row in each bucket where it may meet its copies, with the moves that the bucket's hash leaves open.
# In the order of those moves, a game is followed by the games that it begins.

cdef enum:
    # Both are even, so that each falls between two bytes of packed moves.
    MIN_PREFIX = 10  # a game with fewer plies begins no other
    LONG_PREFIX = 40  # games that share fewer plies must share their players too

cdef struct LineColumns:
    Column bucket
    Column game_id
    Column opening  # a hash of the start and the first plies, which is the same for any two games that meet
    Column codes
    Column is_whole  # whether the game ends with them

cdef struct BucketLine:
    uint64_t bucket
    Cursor codes
    size_t row
    uint32_t plies
    bint is_whole


cdef void declare_lines(LineColumns* columns) noexcept nogil:
    declare_number(&columns.bucket, b"bucket", 8)
    declare_number(&columns.game_id, b"game_id", 8)
    declare_number(&columns.opening, b"opening", 4)
    declare_text(&columns.codes, b"codes")
    declare_number(&columns.is_whole, b"is_whole", 1)


cdef inline Span codes_between(const Replay* game, size_t first, size_t end) noexcept nogil:
    return span(game.codes + codes_size(min(first, game.plies)), game.codes + codes_size(min(end, game.plies)))


cdef void put_line(
    LineColumns* columns, uint64_t bucket, int64_t game_id, uint64_t opening, Span codes, bint is_whole
) noexcept nogil:
    put_number(&columns.bucket, bucket)
    put_number(&columns.game_id, game_id)
    put_number(&columns.opening, opening >> 33)
    put_bytes(&columns.codes, codes)
    put_number(&columns.is_whole, is_whole)


cdef bint put_lines(LineColumns* columns, int64_t game_id, Span blob, uint64_t players) noexcept nogil:
    """Add a game's rows: one for its opening and players and, if it is long, one for its first moves alone.

    Return false if it is damaged.
    """
    cdef Replay game
    if not open_replay(&game, blob) or game.plies > MAX_PLIES:
        return False
    cdef Cursor fen = blob.start + PACKED_HEADER_SIZE
    cdef uint64_t start = hash_text(game.board.variant, span(fen, fen + blob.start[2]))
    cdef uint64_t opening = hash_text(start, codes_between(&game, 0, MIN_PREFIX))
    cdef Span codes = codes_between(&game, MIN_PREFIX, LONG_PREFIX)
    put_line(columns, mix64(opening, players), game_id, opening, codes, game.plies < LONG_PREFIX)
    if game.plies >= LONG_PREFIX:
        codes = codes_between(&game, LONG_PREFIX, game.plies)
        put_line(columns, hash_text(start, codes_between(&game, 0, LONG_PREFIX)), game_id, opening, codes, True)
    return True


cdef int compare_lines(const void* left, const void* right) noexcept nogil:
    cdef const BucketLine* one = <const BucketLine*>left
    cdef const BucketLine* other = <const BucketLine*>right
    # An odd line ends in a 0, so it still sorts before those that it begins.
    cdef int order = memcmp(one.codes, other.codes, codes_size(min(one.plies, other.plies)))
    return order if order else <int>one.plies - <int>other.plies


cdef inline bint begins_line(const BucketLine* first, const BucketLine* other) noexcept nogil:
    if not first.is_whole or first.plies > other.plies or memcmp(first.codes, other.codes, 3 * first.plies // 2):
        return False
    return first.plies == 0 or code_at(first.codes, first.plies - 1) == code_at(other.codes, first.plies - 1)


cdef void mark_shared_lines(uint8_t* is_shared, BucketLine* lines, size_t count) noexcept nogil:
    """Mark the row of each line that equals or begins another of its bucket, or is begun. They are sorted by bucket."""
    cdef size_t first = 0
    cdef size_t end, shortest, index
    cdef bint has_whole
    while first < count:
        end, has_whole = first, False
        while end < count and lines[end].bucket == lines[first].bucket:
            has_whole |= lines[end].is_whole
            end += 1
        if has_whole and end - first > 1:
            qsort(lines + first, end - first, sizeof(BucketLine), compare_lines)
            shortest = first
            for index in range(first + 1, end):
                if begins_line(&lines[shortest], &lines[index]):
                    is_shared[lines[shortest].row] = is_shared[lines[index].row] = True
                else:
                    shortest = index
        first = end
