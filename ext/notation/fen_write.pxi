# Writing a position as text: FEN, EPD and material.

cdef enum:
    POSITION_TEXT_SIZE = 255  # room for any writer here, with full pockets and the slack that whole-word stores need
    SHORT_COUNTERS = 256

# A rank's text depends on which squares are occupied and, apart from that, only on their letters.
cdef struct RankShape:
    uint8_t letter_sources[16]  # for each byte of the text, the file whose letter it is, or 0x80
    uint8_t filler[16]  # the other bytes: counts of empty squares, and the slash

cdef RankShape RANK_SHAPES[256]
cdef uint8_t RANK_SIZES[256]
# The usual later fields, each with a space in front, as `short_text` makes them.
cdef uint64_t CORNER_RIGHTS[16]  # by `corner_number`
cdef uint64_t COUNTERS[SHORT_COUNTERS]


cdef void init_rank_shapes() noexcept nogil:
    cdef RankShape* shape
    cdef int occupancy, file, size
    for occupancy in range(256):
        shape = &RANK_SHAPES[occupancy]
        memset(shape.letter_sources, 0x80, sizeof(shape.letter_sources))
        size = 0
        for file in range(8):
            if occupancy >> file & 1:
                shape.letter_sources[size] = file
                size += 1
            elif size and shape.filler[size - 1]:
                shape.filler[size - 1] += 1
            else:
                shape.filler[size] = c'1'
                size += 1
        shape.filler[size] = c'/'
        RANK_SIZES[occupancy] = size + 1


cdef inline uint8_t* write_placement(uint8_t* out, const Board* board) noexcept nogil:
    cdef Bitboard occupied = occupied_squares(board)
    cdef uint8_t letters[16]
    cdef const RankShape* shape
    cdef size_t occupancy
    cdef int rank
    memcpy(letters, piece_letters(), sizeof(letters))
    for rank in range(7, -1, -1):
        occupancy = occupied >> (8 * rank) & 0xFF
        shape = &RANK_SHAPES[occupancy]
        spell_codes(out, &board.pieces[8 * rank], letters, shape.letter_sources, shape.filler)
        out += RANK_SIZES[occupancy]
    return out - 1


cdef inline size_t corner_number(Bitboard rooks) noexcept nogil:
    return rooks & 1 | rooks >> 6 & 2 | rooks >> 54 & 4 | rooks >> 60 & 8


cdef inline uint64_t short_text(const uint8_t* start, const uint8_t* end) noexcept nogil:
    """Return up to seven bytes as a word, with their count in the eighth."""
    cdef uint64_t word = <uint64_t>(end - start) << 56
    memcpy(&word, start, end - start)
    return word


cdef inline uint8_t* write_short_text(uint8_t* out, uint64_t word) noexcept nogil:
    store64(out, word)
    return out + (word >> 56)


cdef void init_fen_fields() noexcept nogil:
    cdef uint8_t text[16]
    cdef uint8_t* out
    cdef int rights, index
    for rights in range(16):
        out = write_text(text, b" -") if rights == 0 else write_text(text, b" ")
        for index in range(4):
            out[0] = (<const char*>b"KQkq")[index]
            out += rights >> (index ^ 1) & 1
        CORNER_RIGHTS[rights] = short_text(text, out)
    for index in range(SHORT_COUNTERS):
        COUNTERS[index] = short_text(text, write_number(write_text(text, b" "), index))


cdef inline uint8_t* write_counter(uint8_t* out, uint32_t number) noexcept nogil:
    if likely(number < SHORT_COUNTERS):
        return write_short_text(out, COUNTERS[number])
    return write_number(write_text(out, b" "), number)


cdef uint8_t* write_castling(uint8_t* out, const Board* board) noexcept nogil:
    """Write castling rights as X-FEN does: K and Q for a wing's outermost rook, a file's letter for an inner one."""
    cdef Bitboard rooks
    cdef Square king, rook
    cdef Color color
    for color in range(2):
        rooks = board.castling_rooks & home_rank(color)
        king = king_square(board, color)
        while rooks:
            rook = msb(rooks)
            rooks ^= bit(rook)
            if BEYOND[king][rook] & squares_of(board, color, ROOK):
                out[0] = c'A' + file_of(rook)
            else:
                out[0] = c'K' if rook > king else c'Q'
            out[0] += 32 * color
            out += 1
    return out


cdef inline uint8_t* write_epd(uint8_t* out, const Board* board) noexcept nogil:
    cdef uint8_t* end = write_placement(out, board)
    out = end if is_orthodox(board) else write_variant_placement(out, end, board)
    out[0] = c' '
    out[1] = c'b' if board.turn else c'w'
    if likely(not board.castling_rooks & ~CORNERS):
        out = write_short_text(out + 2, CORNER_RIGHTS[corner_number(board.castling_rooks)])
    else:
        out = write_castling(write_text(out + 2, b" "), board)
    out[0] = c' '
    out = write_square(out + 1, board.en_passant) if board.en_passant else write_text(out + 1, b"-")
    return out if is_orthodox(board) else write_checks(out, board)


cdef inline uint8_t* write_fen(uint8_t* out, const Board* board) noexcept nogil:
    return write_counter(write_counter(write_epd(out, board), board.halfmoves), board.fullmoves)


cdef uint8_t* write_material(uint8_t* out, const Board* board) noexcept nogil:
    """Write the material, as in KRPvKR."""
    cdef Color color
    cdef int role, count
    for color in range(2):
        for role in range(KING, NO_ROLE, -1):
            count = popcount(squares_of(board, color, role))
            store64(out, 0x0101010101010101ULL * piece_letters()[role])
            if unlikely(count > 8):
                memset(out, piece_letters()[role], count)
            out += count
        out[0] = c'v'
        out += 1
    return out - 1


cdef inline void put_fen(Column* column, const Board* board) noexcept nogil:
    cdef uint8_t* out = begin_text(column, POSITION_TEXT_SIZE)
    if out:
        end_text(column, write_fen(out, board))
