# A Polyglot book: counting the moves that games play, and turning the counts into entries.
#
# A count is a position's key and a word that has the move, how often it was played, and the mover's points: 2 for a
# win and 1 for a draw. One move may have many counts, which `put_book_part` adds up.

cdef enum:
    COUNT_MOVE_FIELD = 0
    COUNT_GAMES_FIELD = 15
    COUNT_POINTS_FIELD = 23
    COUNT_END = 32
    MAX_GAMES_IN_COUNT = 255
    OPEN_COUNTS = 1 << 15  # few enough to stay in the processor's cache
    COUNTS_IN_GROUP = 1 << 11  # likewise
    MAX_BOOK_WEIGHT = 0xFFFF

cdef struct BookColumns:
    Column key
    Column count

cdef struct BookCounter:
    # The counts that are still open, by a hash. They spare popular moves a row for each game.
    uint64_t keys[OPEN_COUNTS]
    uint32_t counts[OPEN_COUNTS]  # 0 if there is none

cdef struct BookCount:
    uint64_t key
    uint32_t count

cdef struct BookTotal:
    uint64_t key
    uint64_t games  # 0 in an empty slot
    uint64_t points
    uint16_t move
    uint16_t weight


cdef inline uint64_t pinned_en_passant_key(const Board* board, Move last) noexcept nogil:
    """Polyglot's key has an en passant square even where the pawn that could take is pinned. Return that part."""
    cdef Square pawn = target_of(last)
    cdef bint was_double_step = (origin_of(last) ^ pawn == 16) & (role_of(board.pieces[pawn]) == PAWN)
    cdef Bitboard rivals = PAWN_ATTACKS[board.turn ^ 1][pawn ^ 8] & squares_of(board, board.turn, PAWN)
    if unlikely(was_double_step & (rivals != 0)):
        return EN_PASSANT_KEYS[board.en_passant] ^ EN_PASSANT_KEYS[pawn ^ 8]
    return 0


cdef inline uint16_t book_move(Move move) noexcept nogil:
    cdef Role promotion = promotion_of(move) - PAWN if promotion_of(move) else 0
    return target_of(move) | origin_of(move) << 6 | promotion << 12


cdef inline void close_count(BookColumns* columns, BookCounter* counter, size_t slot) noexcept nogil:
    if counter.counts[slot]:
        put_number(&columns.key, counter.keys[slot])
        put_number(&columns.count, counter.counts[slot])
        counter.counts[slot] = 0


cdef inline void count_book_move(
    BookColumns* columns, BookCounter* counter, uint64_t key, uint32_t move, uint32_t points
) noexcept nogil:
    cdef size_t slot = (key ^ move) % OPEN_COUNTS
    cdef uint32_t count = counter.counts[slot]
    cdef bint is_same = counter.keys[slot] == key and bit_field(count, COUNT_MOVE_FIELD, COUNT_GAMES_FIELD) == move
    if not is_same or bit_field(count, COUNT_GAMES_FIELD, COUNT_POINTS_FIELD) == MAX_GAMES_IN_COUNT:
        close_count(columns, counter, slot)
        counter.keys[slot], count = key, move
    counter.counts[slot] = count + bit(COUNT_GAMES_FIELD) + (points << COUNT_POINTS_FIELD)


cdef bint count_book_moves(
    BookColumns* columns, BookCounter* counter, Span blob, uint64_t result, size_t first_ply, size_t max_plies
) noexcept nogil:
    """Count the moves between two plies, up to a null move. Return false if the game is damaged."""
    cdef Replay game
    cdef Board* board = &game.board
    cdef Move move = NO_MOVE
    cdef Bitboard rights = 0
    cdef uint64_t rights_key = 0
    cdef uint64_t key
    if not open_replay(&game, blob):
        return False
    while is_orthodox(board) and game.ply < min(game.plies, max_plies):
        if unlikely(board.castling_rooks != rights):
            rights, rights_key = board.castling_rooks, polyglot_key(board) ^ key_without_castling(board)
        key = key_without_castling(board) ^ rights_key ^ pinned_en_passant_key(board, move)
        move = next_move(&game)
        if kind_of(move) == NULL_MOVE:
            break
        if not is_undamaged(board, move):
            return False
        if game.ply > first_ply:
            count_book_move(columns, counter, key, book_move(move), 2 * (result == board.turn) + (result == DRAWN))
        play_unchecked(board, move)
    return True


cdef inline uint64_t bits_after(uint64_t key, int skipped, int count) noexcept nogil:
    return key << skipped >> 1 >> (63 - count)


cdef size_t add_up_counts(BookTotal* totals, const BookCount* counts, size_t size, int shared_bits) noexcept nogil:
    """Put a total for each move at the start of `totals`, in order of key, and return how many there are.

    The keys all begin with the same `shared_bits`. `totals` has room for four times `size`, and 2 more. Keys are
    evenly spread, so a table that places them by their next bits is nearly sorted.
    """
    cdef int slot_bits = msb(size + size // 2 | 1) + 1
    cdef size_t index, slot, place
    cdef size_t end = 0
    cdef size_t found = 0
    cdef uint16_t move
    cdef BookTotal total
    memset(totals, 0, (bit(slot_bits) + size) * sizeof(BookTotal))
    for index in range(size):
        slot = bits_after(counts[index].key, shared_bits, slot_bits)
        move = bit_field(counts[index].count, COUNT_MOVE_FIELD, COUNT_GAMES_FIELD)
        while totals[slot].games and (totals[slot].key != counts[index].key or totals[slot].move != move):
            slot += 1
        totals[slot].key, totals[slot].move = counts[index].key, move
        totals[slot].games += bit_field(counts[index].count, COUNT_GAMES_FIELD, COUNT_POINTS_FIELD)
        totals[slot].points += bit_field(counts[index].count, COUNT_POINTS_FIELD, COUNT_END)
        end = max(end, slot + 1)
    for slot in range(end):  # with no branch, since which slots are empty cannot be predicted
        total = totals[slot]
        totals[found] = total
        found += total.games != 0
    for index in range(1, found):
        if totals[index].key < totals[index - 1].key:
            total, place = totals[index], index
            while place and total.key < totals[place - 1].key:
                totals[place] = totals[place - 1]
                place -= 1
            totals[place] = total
    return found


cdef inline uint32_t book_rank(const BookTotal* total) noexcept nogil:
    return <uint32_t>(MAX_BOOK_WEIGHT - total.weight) << 16 | total.move


cdef void weigh_moves(BookTotal* moves, size_t count) noexcept nogil:
    """Weigh one position's moves, and put the heaviest first.

    A move weighs its points, scaled where they pass 16 bits. Readers take a weight of 0 for a deleted entry, so a move
    that only lost weighs 1.
    """
    cdef uint64_t most = 0
    cdef size_t index, place
    cdef BookTotal total
    for index in range(count):
        most = max(most, moves[index].points)
    for index in range(count):
        total, place = moves[index], index
        total.weight = max(total.points * MAX_BOOK_WEIGHT // most if most > MAX_BOOK_WEIGHT else total.points, 1ULL)
        while place and book_rank(&total) < book_rank(&moves[place - 1]):
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = total


cdef void put_book_entries(Column* entries, BookTotal* totals, size_t count, uint64_t min_games) noexcept nogil:
    """Write an entry for each of these totals, which are in order of key, if it has enough games."""
    cdef size_t index, end
    cdef size_t kept = 0
    cdef size_t first = 0
    cdef uint64_t entry[2]
    for index in range(count):
        totals[kept] = totals[index]
        kept += totals[kept].games >= min_games
    while first < kept:
        end = first + 1
        while end < kept and totals[end].key == totals[first].key:
            end += 1
        weigh_moves(totals + first, end - first)
        for index in range(first, end):
            entry[0] = swap_bytes(totals[index].key)
            entry[1] = swap_bytes(<uint64_t>totals[index].move << 48 | <uint64_t>totals[index].weight << 32)
            put_record(entries, entry, sizeof(entry))
        first = end


cdef size_t group_counts(
    BookCount* grouped, size_t* ends, const uint64_t* keys, const uint32_t* counts, size_t size, int skipped, int bits
) noexcept nogil:
    """Order the counts by some bits of their keys. Fill `ends`, which is zeros, and return the largest group's size."""
    cdef size_t index, group
    cdef size_t start = 0
    cdef size_t largest = 0
    for index in range(size):
        ends[bits_after(keys[index], skipped, bits)] += 1
    for group in range(bit(bits)):
        largest = max(largest, ends[group])
        start, ends[group] = start + ends[group], start
    for index in range(size):
        group = bits_after(keys[index], skipped, bits)
        grouped[ends[group]] = BookCount(keys[index], counts[index])
        ends[group] += 1
    return largest


cdef bint put_book_part(
    Column* entries, const uint64_t* keys, const uint32_t* counts, size_t size, int shared_bits, uint64_t min_games
) noexcept nogil:
    """Write the entries of some counts, whose keys begin with the same `shared_bits`. Return false without memory."""
    cdef int bits = min(msb(size // COUNTS_IN_GROUP | 1), 63 - shared_bits)
    cdef BookCount* grouped = <BookCount*>malloc((size + 1) * sizeof(BookCount))
    cdef size_t* ends = <size_t*>calloc(bit(bits), sizeof(size_t))
    cdef BookTotal* totals = NULL
    cdef size_t group, largest, found
    cdef size_t start = 0
    if grouped and ends:
        largest = group_counts(grouped, ends, keys, counts, size, shared_bits, bits)
        totals = <BookTotal*>malloc((4 * largest + 2) * sizeof(BookTotal))
    cdef bint has_memory = totals != NULL
    for group in range(bit(bits) if has_memory else 0):
        found = add_up_counts(totals, grouped + start, ends[group] - start, shared_bits + bits)
        put_book_entries(entries, totals, found, min_games)
        start = ends[group]
    free(grouped)
    free(ends)
    free(totals)
    return has_memory
