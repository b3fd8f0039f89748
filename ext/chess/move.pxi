# A move in 16 bits: origin (6), target (6) and kind (4). The kinds' numbers are stored.

ctypedef uint16_t Move

cdef enum:
    NO_MOVE = 0

cdef enum:
    PLAIN = 0
    EN_PASSANT = 1
    # Kinds KNIGHT to KING are promotions to that role.
    CASTLING = 7  # the target is the rook's square, which names the move in Chess960 too
    NULL_MOVE = 8
    DROP = 8  # plus the role, PAWN to QUEEN; the origin is 0

cdef enum:
    UCI_SIZE = 5
    MAX_PLIES = 20000  # in one game


cdef inline Move make_move(Square origin, Square target, unsigned int kind) noexcept nogil:
    return origin | target << 6 | kind << 12


cdef inline Square origin_of(Move move) noexcept nogil:
    return move & 63


cdef inline Square target_of(Move move) noexcept nogil:
    return move >> 6 & 63


cdef inline unsigned int kind_of(Move move) noexcept nogil:
    return move >> 12


cdef inline Role promotion_of(Move move) noexcept nogil:
    return kind_of(move) if KNIGHT <= kind_of(move) <= KING else <unsigned int>NO_ROLE


cdef inline Role dropped_by(Move move) noexcept nogil:
    return kind_of(move) - DROP if kind_of(move) > DROP else <unsigned int>NO_ROLE


cdef inline bint is_kingside(Move castling) noexcept nogil:
    return target_of(castling) > origin_of(castling)


cdef inline Square castled_king(Move castling) noexcept nogil:
    return square_at(FILE_G if is_kingside(castling) else FILE_C, rank_of(origin_of(castling)))


cdef inline Square castled_rook(Move castling) noexcept nogil:
    return square_at(FILE_F if is_kingside(castling) else FILE_D, rank_of(origin_of(castling)))


cdef inline Square victim_square(Move move) noexcept nogil:
    """Return the square of the piece that the move would capture."""
    return target_of(move) ^ 8 if kind_of(move) == EN_PASSANT else target_of(move)


cdef uint8_t* write_drop(uint8_t* out, Move move) noexcept nogil:
    out[0] = piece_letters()[dropped_by(move)]
    return write_square(write_text(out + 1, b"@"), target_of(move))


cdef inline uint8_t* write_uci(uint8_t* out, Move move, bint king_takes_rook) noexcept nogil:
    """Write at most UCI_SIZE bytes and return their end."""
    if unlikely(kind_of(move) >= NULL_MOVE):
        return write_drop(out, move) if dropped_by(move) else write_text(out, b"0000")
    out = write_square(out, origin_of(move))
    if kind_of(move) == CASTLING and not king_takes_rook:
        return write_square(out, castled_king(move))
    out = write_square(out, target_of(move))
    if promotion_of(move):
        out[0] = piece_letters()[piece_of(BLACK, promotion_of(move))]
        out += 1
    return out
