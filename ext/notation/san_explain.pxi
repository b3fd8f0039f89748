# Why a move's text names no legal move, in chess terms.

cdef enum:
    REASON_SIZE = 200


cdef void explain_castling(char* out, const Board* board, Move move) noexcept nogil:
    cdef CastlingVerdict verdict = judge_castling(board, move) if move else NO_CASTLING_RIGHT
    cdef const char* reason = b"%s's king would pass through or land in check"
    if verdict == NO_CASTLING_RIGHT:
        reason = b"%s has no right to castle on that side"
    elif verdict == CASTLING_BLOCKED:
        reason = b"a piece is in the way of %s's castling"
    elif is_in_check(board, board.turn):
        reason = b"%s cannot castle out of check"
    snprintf(out, REASON_SIZE, reason, color_name(board.turn))


cdef void explain_ambiguity(char* out, const Board* board, const Move* moves, int count) noexcept nogil:
    cdef uint8_t* at = write_text(<uint8_t*>out, b"it could be ")
    cdef int shown = min(count, 12)  # as many as fit in REASON_SIZE
    cdef Board after
    cdef int index
    for index in range(shown):
        if index:
            at = write_text(at, b" or ") if index == count - 1 else write_text(at, b", ")
        after = board[0]
        at = play_and_write_san(at, &after, moves[index])
    if shown < count:
        at = write_text(at, b" or others")
    at[0] = 0


cdef Bitboard would_take_en_passant(const Board* board, San san) noexcept nogil:
    """Return the pawns that are placed to take en passant. The board itself knows only of a capture that is legal."""
    if san.role != PAWN or board.pieces[san.target] or rank_of(san.target) != 5 - 3 * board.turn:
        return 0
    if board.pieces[san.target ^ 8] != piece_of(board.turn ^ 1, PAWN):
        return 0
    if san.origin_file == ANY_LINE and not san.is_capture:
        return 0
    return named_origins(board, san) & board.by_role[PAWN] & ORIGINS[board.turn][PAWN_CAPTURE][san.target]


cdef void explain_piece_move(char* out, const Board* board, San san) noexcept nogil:
    cdef const char* side = color_name(board.turn)
    cdef Bitboard origins = reaching_origins(board, san)
    cdef Bitboard passers = would_take_en_passant(board, san)
    cdef Role last_promotion = rules_of(board).last_promotion
    cdef uint8_t target[3]
    write_square(target, san.target)[0] = 0
    if board.by_color[board.turn] & bit(san.target):
        snprintf(out, REASON_SIZE, b"%s's own %s is on %s", side, role_name(role_of(board.pieces[san.target])), target)
    elif passers and spares_king(board, lsb(passers), san.target, san.target ^ 8):
        snprintf(out, REASON_SIZE, b"a pawn can be taken en passant only right after its double step")
    elif passers:
        snprintf(out, REASON_SIZE, b"%s's king would be in check", side)
    elif not origins and (san.origin_file != ANY_LINE or san.origin_rank != ANY_LINE):
        snprintf(out, REASON_SIZE, b"%s has no %s there that can go to %s", side, role_name(san.role), target)
    elif not origins:
        snprintf(out, REASON_SIZE, b"%s has no %s that can go to %s", side, role_name(san.role), target)
    elif must_promote(board, lsb(origins), san.target) and not KNIGHT <= san.promotion <= last_promotion:
        snprintf(out, REASON_SIZE, b"a pawn that reaches %s must become a queen, rook, bishop or knight", target)
    elif san.promotion and not must_promote(board, lsb(origins), san.target):
        snprintf(out, REASON_SIZE, b"only a pawn promotes")
    else:
        snprintf(out, REASON_SIZE, b"%s's king would be in check", side)


cdef const char* reason_in_variant(const Board* board, San san) noexcept nogil:
    """Return why the variant's rules forbid the move, or NULL where chess's own reasons will do."""
    cdef Move move = NO_MOVE
    if rules_of(board).verdict(board):
        return rules_of(board).game_over_reason
    if san.form == SAN_DROP and why_no_drop(board, san.role, san.target):
        return why_no_drop(board, san.role, san.target)
    if san.form in (SAN_NULL, SAN_DROP):
        move = null_or_drop_move(san)
    elif san.form in (SAN_KINGSIDE, SAN_QUEENSIDE):
        move = castling_move(board, san.form == SAN_KINGSIDE)
    elif san.form == SAN_MOVE and reaching_origins(board, san):
        move = move_from(board, lsb(reaching_origins(board, san)), san.target, san.promotion)
    if is_orthodox(board) or (kind_of(move) != EN_PASSANT or san.promotion) and not is_pseudo_legal(board, move):
        return NULL
    return why_illegal(board, move)


cdef void explain_illegal(char* out, const Board* board, San san) noexcept nogil:
    """Write why no legal move fits, as a C string of at most REASON_SIZE bytes."""
    cdef const char* reason = reason_in_variant(board, san)
    if is_checkmate(board) and not rules_of(board).verdict(board):
        snprintf(out, REASON_SIZE, b"%s is already checkmated", color_name(board.turn))
    elif reason:
        snprintf(out, REASON_SIZE, b"%s", reason)
    elif san.form == SAN_NULL:
        snprintf(out, REASON_SIZE, b"%s is in check and cannot pass", color_name(board.turn))
    elif san.form == SAN_BY_FILES:
        snprintf(out, REASON_SIZE, b"no pawn on that file has such a capture, with the promotion that is written")
    elif san.form != SAN_MOVE:
        explain_castling(out, board, castling_move(board, san.form == SAN_KINGSIDE))
    elif castling_by_squares(board, san):
        explain_castling(out, board, castling_by_squares(board, san))
    else:
        explain_piece_move(out, board, san)
