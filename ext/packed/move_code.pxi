# A move in twelve bits, as it is stored. See docs/binary-formats.md.
#
# A plain move's code is its two squares. The pairs that no piece joins are given out, in order, to the other kinds.

cdef enum:
    MOVE_CODE_BITS = 12
    MOVE_CODES = 1 << MOVE_CODE_BITS

cdef Move CODED_MOVES[MOVE_CODES]  # NO_MOVE for a code that is not used
cdef uint16_t CODES_OF_MOVES[1 << 16]


cdef bint could_be_legal(Move move) noexcept nogil:
    """Tell whether the move is legal in some position of some variant."""
    cdef Square origin = origin_of(move)
    cdef Bitboard target = bit(target_of(move))
    cdef Bitboard diagonal_steps = PAWN_ATTACKS[WHITE][origin] | PAWN_ATTACKS[BLACK][origin]
    if kind_of(move) == PLAIN:
        return (EMPTY_BOARD_ATTACKS[QUEEN][origin] | EMPTY_BOARD_ATTACKS[KNIGHT][origin]) & target != 0
    if kind_of(move) == EN_PASSANT:
        return diagonal_steps & target != 0
    if promotion_of(move):
        return rank_of(origin) in (1, 6) and EMPTY_BOARD_ATTACKS[KING][origin] & BACK_RANKS & target != 0
    if kind_of(move) == CASTLING:
        return rank_squares(rank_of(origin)) & ~bit(origin) & BACK_RANKS & target != 0
    return origin == 0 and (PAWN <= dropped_by(move) <= QUEEN or move == make_move(0, 0, NULL_MOVE))


cdef void init_move_codes() noexcept nogil:
    cdef unsigned int spare = 0
    cdef unsigned int move, code
    for move in range(1 << 16):
        if not could_be_legal(move):
            continue
        code = move
        if kind_of(move) != PLAIN:
            spare += 1
            while CODED_MOVES[spare]:
                spare += 1
            code = spare
        CODED_MOVES[code], CODES_OF_MOVES[move] = move, code


cdef inline uint16_t move_code(Move move) noexcept nogil:
    return CODES_OF_MOVES[move]


cdef inline size_t codes_size(size_t count) noexcept nogil:
    return (3 * count + 1) // 2


cdef uint8_t* write_codes(uint8_t* out, const Move* moves, size_t count) noexcept nogil:
    """Write three hexadecimal digits for each move, and then a 0 if one is needed to fill the byte."""
    cdef uint32_t pair
    cdef size_t index
    for index in range(count // 2):
        pair = move_code(moves[2 * index]) << MOVE_CODE_BITS | move_code(moves[2 * index + 1])
        out[0], out[1], out[2] = pair >> 16, pair >> 8, pair
        out += 3
    if count % 2:
        out[0], out[1] = move_code(moves[count - 1]) >> 4, move_code(moves[count - 1]) << 4
        out += 2
    return out


cdef void read_codes(Move* moves, Cursor codes, size_t count) noexcept nogil:
    cdef size_t index = 0
    cdef uint64_t word
    cdef int place
    while index + 6 <= count:  # four at a time, while a whole word can be loaded
        word = swap_bytes(load64(codes + 3 * index // 2))
        for place in range(4):
            moves[index + place] = CODED_MOVES[word >> (52 - MOVE_CODE_BITS * place) & MOVE_CODES - 1]
        index += 4
    while index < count:
        moves[index] = CODED_MOVES[code_at(codes, index)]
        index += 1


cdef inline size_t code_at(Cursor codes, size_t index) noexcept nogil:
    cdef Cursor at = codes + 3 * index // 2
    return (at[0] << 8 | at[1]) >> (~index & 1) * 4 & MOVE_CODES - 1
