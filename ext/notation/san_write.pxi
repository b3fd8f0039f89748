# Writing a move as canonical SAN.

cdef enum:
    SAN_SIZE = 8  # Qh4xe1# and one byte of slack


cdef uint8_t* write_disambiguation(uint8_t* out, const Board* board, Move move, Bitboard others) noexcept nogil:
    """Write the least that tells the mover from those `others` that could legally go there too."""
    cdef Square origin = origin_of(move)
    cdef Bitboard rivals = 0
    cdef Square other
    while others:
        other = pop_square(&others)
        if is_legal(board, make_move(other, target_of(move), PLAIN)):
            rivals |= bit(other)
    cdef bint shares_file = rivals & file_squares(file_of(origin)) != 0
    if rivals and (not shares_file or rivals & rank_squares(rank_of(origin))):
        out[0] = c'a' + file_of(origin)
        out += 1
    if shares_file:
        out[0] = c'1' + rank_of(origin)
        out += 1
    return out


cdef inline uint8_t* write_bare_san(uint8_t* out, const Board* board, Move move) noexcept nogil:
    if unlikely(kind_of(move) >= NULL_MOVE):
        return write_drop(out, move) if dropped_by(move) else write_text(out, b"--")
    if unlikely(kind_of(move) == CASTLING):
        return write_text(out, b"O-O") if is_kingside(move) else write_text(out, b"O-O-O")
    cdef Square origin = origin_of(move)
    cdef Role role = role_of(board.pieces[origin])
    cdef bint captures = captured_by(board, move) != NO_ROLE
    cdef Bitboard others = EMPTY_BOARD_ATTACKS[role][target_of(move)] & squares_of(board, board.turn, role)
    out[0] = c'a' + file_of(origin) if role == PAWN else piece_letters()[role]
    out += (role != PAWN) | captures
    if unlikely(others & ~bit(origin) != 0):
        out = write_disambiguation(out, board, move, others & ~bit(origin))
    out[0] = c'x'
    out = write_square(out + captures, target_of(move))
    if unlikely(promotion_of(move)):
        out[0] = c'='
        out[1] = piece_letters()[promotion_of(move)]
        out += 2
    return out


cdef inline uint8_t* play_and_write_san(uint8_t* out, Board* board, Move move) noexcept nogil:
    """Play a legal move and write its SAN, whose check sign depends on the position after it."""
    out = write_bare_san(out, board, move)
    play_unchecked(board, move)
    out[0] = check_sign(board)
    return out + (out[0] != 0)
