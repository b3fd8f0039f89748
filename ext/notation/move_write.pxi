# Writing a move in any notation.

cdef enum:
    MOVE_TEXT_SIZE = 40
    MAX_DETAIL = 3


cdef uint8_t* write_descriptive_file(uint8_t* out, unsigned int file, bint with_wing) noexcept nogil:
    if with_wing and file != FILE_D and file != FILE_E:
        out = write_text(out, b"Q") if file < FILE_D else write_text(out, b"K")
    out[0] = (<const char*>b"RNBQKBNR")[file]
    return out + 1


cdef inline uint8_t* write_descriptive_rank(uint8_t* out, Square square, Color mover) noexcept nogil:
    out[0] = c'1' + (rank_of(square) ^ 7 * mover)
    return out + 1


cdef uint8_t* write_described_piece(uint8_t* out, const Board* board, Square square, int detail) noexcept nogil:
    """Write P, BP, KBP or P/KB4; or N, N/2, N/Q2. A piece's wing is never used, since writers differ on its meaning."""
    cdef Role role = role_of(board.pieces[square])
    if role == PAWN and 0 < detail < MAX_DETAIL:
        return write_text(write_descriptive_file(out, file_of(square), detail > 1), b"P")
    out[0] = piece_letters()[role]
    if detail == 0:
        return out + 1
    out = write_text(out + 1, b"/")
    if detail > 1:
        out = write_descriptive_file(out, file_of(square), True)
    return write_descriptive_rank(out, square, board.turn)


cdef uint8_t* write_described(
    uint8_t* out, const Board* board, Move move, int mover_detail, int target_detail
) noexcept nogil:
    cdef Square target = victim_square(move)
    out = write_described_piece(out, board, origin_of(move), mover_detail)
    if board.pieces[target]:
        out = write_described_piece(write_text(out, b"x"), board, target, target_detail)
    else:
        out = write_descriptive_file(write_text(out, b"-"), file_of(target), target_detail > 0)
        out = write_descriptive_rank(out, target, board.turn)
    return write_promotion(out, move, SAN_NOTATION)


cdef uint8_t* write_descriptive(uint8_t* out, const Board* board, Move move) noexcept nogil:
    """Write the move with the least detail that leaves no doubt. Each try is read back to see."""
    cdef Move moves[MAX_MOVES]
    cdef Descriptive text
    cdef uint8_t* end = out
    cdef int detail, mover_detail
    for detail in range(2 * MAX_DETAIL + 1):
        for mover_detail in range(max(0, detail - MAX_DETAIL), min(detail, MAX_DETAIL) + 1):
            end = write_described(out, board, move, mover_detail, detail - mover_detail)
            parse_descriptive(out, end, &text)
            if described_moves(&text, board, 0, BY_START, moves) == 1:
                return write_text(end, b" e.p.") if kind_of(move) == EN_PASSANT else end
    # Only an en passant capture and a plain one can share their fullest text, and the sign parts them.
    return write_text(end, b" e.p.")


cdef uint8_t* write_promotion(uint8_t* out, Move move, int notation) noexcept nogil:
    if not promotion_of(move):
        return out
    return write_text(write_text(out, b"="), NOTATION_TABLE[notation].letters[promotion_of(move)])


cdef uint8_t* write_long(uint8_t* out, const Board* board, Move move) noexcept nogil:
    out = write_text(out, NOTATION_TABLE[LONG_NOTATION].letters[role_of(board.pieces[origin_of(move)])])
    out = write_square(out, origin_of(move))
    out[0] = c'x' if captured_by(board, move) else c'-'
    return write_promotion(write_square(out + 1, target_of(move)), move, LONG_NOTATION)


cdef uint8_t* write_numeric(uint8_t* out, Move move, bint king_takes_rook) noexcept nogil:
    cdef uint8_t* end = write_uci(out, move, king_takes_rook)
    out[0] -= c'a' - c'1'
    out[2] -= c'a' - c'1'
    if promotion_of(move):
        out[4] = c'5' if promotion_of(move) == KING else c'1' + QUEEN - promotion_of(move)
    return end


cdef uint8_t* write_translated_san(uint8_t* out, const Board* board, Move move, int notation) noexcept nogil:
    cdef uint8_t english[SAN_SIZE]
    cdef Role role
    cdef int index
    for index in range(write_bare_san(english, board, move) - english):
        role = role_from_letter(english[index])
        out[0] = english[index]
        out = write_text(out, NOTATION_TABLE[notation].letters[role]) if role else out + 1
    return out


cdef uint8_t* play_and_write_move(uint8_t* out, Board* board, Move move, int notation) noexcept nogil:
    """Play a legal move, and write it in at most MOVE_TEXT_SIZE bytes."""
    if likely(notation == SAN_NOTATION) or kind_of(move) == NULL_MOVE:
        return play_and_write_san(out, board, move)
    if notation == COORDINATE_NOTATION:
        out = write_uci(out, move, board.is_chess960)
    elif notation == NUMERIC_NOTATION and not dropped_by(move):
        out = write_numeric(out, move, board.is_chess960)
    elif kind_of(move) == CASTLING or (dropped_by(move) and notation in (LONG_NOTATION, DESCRIPTIVE_NOTATION)):
        out = write_bare_san(out, board, move)
    elif notation == LONG_NOTATION:
        out = write_long(out, board, move)
    elif notation == DESCRIPTIVE_NOTATION:
        out = write_descriptive(out, board, move)
    else:
        out = write_translated_san(out, board, move, notation)
    play_unchecked(board, move)
    out[0] = 0 if notation in (COORDINATE_NOTATION, NUMERIC_NOTATION) else check_sign(board)
    if out[0] and notation == DESCRIPTIVE_NOTATION:
        return write_text(out, b" ch") if out[0] == c'+' else write_text(out, b" mate")
    return out + (out[0] != 0)
