# Telling apart, exactly, the positions of the games that share a key.
#
# Two games that begin with the same bytes have the same position. So each order of moves is replayed only once.

cdef enum:
    MAX_POSITIONS_OF_KEY = 64
    KNOWN_LINES = 1024
    PREFETCHED_LINES = 12

cdef struct KnownLine:
    Occurrence occurrence  # its key shows whether this is left over from another
    uint32_t position

cdef struct KeyPositions:
    size_t count
    WantedPosition each[MAX_POSITIONS_OF_KEY]
    KnownLine lines[KNOWN_LINES]
    Column numbers  # a byte for each occurrence: its place in `each`
    Column entries  # an Entry for each


cdef inline uint64_t last_word(Cursor start, size_t digits) noexcept nogil:
    """Of so many hexadecimal digits, return those that are left after the last whole word."""
    return swap_bytes(load64(start + digits // 16 * 8)) >> 1 >> (63 - 4 * (digits % 16))


cdef inline size_t digits_up_to(const StoredGame* game, size_t ply) noexcept nogil:
    return 2 * game.header_size + 3 * ply


cdef inline size_t hash_line(Cursor start, size_t digits) noexcept nogil:
    cdef uint64_t key = last_word(start, digits)
    cdef size_t word
    for word in range(digits // 16):
        key = key * 0x9E3779B97F4A7C15ULL + load64(start + 8 * word)
    return mix64(key, digits) % KNOWN_LINES


cdef inline bint is_same_line(const RunGames* games, Occurrence one, Occurrence other) noexcept nogil:
    cdef const StoredGame* first = stored_game(games, game_in(one))
    cdef const StoredGame* second = stored_game(games, game_in(other))
    cdef size_t digits = digits_up_to(first, ply_in(one))
    cdef size_t word
    if key_in(one) != key_in(other) or ply_in(one) != ply_in(other) or first.header_size != second.header_size:
        return False
    cdef Cursor first_start = games.packed_moves.text + first.start
    cdef Cursor second_start = games.packed_moves.text + second.start
    cdef uint64_t difference = last_word(first_start, digits) ^ last_word(second_start, digits)
    for word in range(digits // 16):
        difference |= load64(first_start + 8 * word) ^ load64(second_start + 8 * word)
    return difference == 0


cdef size_t position_number(KeyPositions* positions, const Board* board) noexcept nogil:
    """Return a board's place among the positions, adding it if it is new; MAX_POSITIONS_OF_KEY if there is no room."""
    cdef size_t number = 0
    while number < positions.count and not is_wanted_position(board, &positions.each[number]):
        number += 1
    if number == positions.count < MAX_POSITIONS_OF_KEY:
        positions.each[number] = WantedPosition(board[0], False, False, False)
        positions.count += 1
    return number


cdef int tell_positions_apart(
    KeyPositions* positions, const RunGames* games, const Occurrence* occurrences, size_t size
) noexcept nogil:
    """Fill in the positions of one key's occurrences. Return how many there are, 0 if too many, or DAMAGED."""
    cdef Cursor packed_moves = games.packed_moves.text
    cdef uint32_t replayed_game = MAX_RUN_GAMES
    cdef const StoredGame* game
    cdef Occurrence occurrence
    cdef KnownLine* line
    cdef Replay replay
    cdef size_t index, ply
    if not reserve_text(&positions.numbers, size) or not reserve_text(&positions.entries, size * sizeof(Entry)):
        return 0
    cdef Entry* entries = <Entry*>positions.entries.text
    positions.count = 0
    for index in range(min(size, <size_t>PREFETCHED_LINES)):
        prefetch(packed_moves + stored_game(games, game_in(occurrences[index])).start)
    for index in range(size):
        prefetch(stored_game(games, game_in(occurrences[min(index + 2 * PREFETCHED_LINES, size - 1)])))
        prefetch(packed_moves + stored_game(games, game_in(occurrences[min(index + PREFETCHED_LINES, size - 1)])).start)
        occurrence = occurrences[index]
        game, ply = stored_game(games, game_in(occurrence)), ply_in(occurrence)
        line = &positions.lines[hash_line(packed_moves + game.start, digits_up_to(game, ply))]
        if line.position >= positions.count or not is_same_line(games, occurrence, line.occurrence):
            if replayed_game != game_in(occurrence):
                replayed_game = game_in(occurrence)
                open_replay(&replay, packed_moves_of(games, replayed_game))
            if not play_stored_to(&replay, ply):
                return DAMAGED
            line[0] = KnownLine(occurrence, position_number(positions, &replay.board))
            if line.position == MAX_POSITIONS_OF_KEY:
                return 0
        positions.numbers.text[index] = line.position
        entries[index] = Entry(game_in(occurrence), ply, 0)
        if ply < game.plies:
            entries[index].move = code_at(packed_moves + game.start + game.header_size, ply)
    return positions.count


cdef void forget_lines(KeyPositions* positions) noexcept nogil:
    """Do this before each run, whose keys and games are others."""
    cdef size_t index
    for index in range(KNOWN_LINES):
        positions.lines[index].position = MAX_POSITIONS_OF_KEY
