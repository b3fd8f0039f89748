# Moves in the variants: chess's own ways of moving, then whatever RULES adds or forbids.

cdef const char* why_no_drop(const Board* board, Role role, Square target) noexcept nogil:
    """Return why the mover cannot drop this piece there, leaving checks aside; or NULL."""
    if not rules_of(board).has_pockets:
        return b"this game's rules have no drops"
    if not PAWN <= role <= QUEEN:
        return b"a king cannot be dropped"
    if board.pieces[target]:
        return b"a piece can be dropped only on an empty square"
    if role == PAWN and bit(target) & BACK_RANKS:
        return b"a pawn cannot be dropped on the first or last rank"
    if not board.pockets[piece_of(board.turn, role)] and not board.pockets_are_unknown:
        return b"there is no such piece in the pocket"
    return NULL


cdef bint is_pseudo_legal(const Board* board, Move move) noexcept nogil:
    """Tell whether any 16 bits are a move by the pieces' own rules, whatever else forbids it."""
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    if dropped_by(move):
        return origin == 0 and not why_no_drop(board, dropped_by(move), target)
    if kind_of(move) == NULL_MOVE:
        return origin == target == 0
    if kind_of(move) == CASTLING:
        return judge_castling(board, move) == MAY_CASTLE
    if kind_of(move) == EN_PASSANT:
        return target == board.en_passant != NO_EN_PASSANT and en_passant_origins(board, target) & bit(origin) != 0
    if must_promote(board, origin, target):
        return KNIGHT <= kind_of(move) <= rules_of(board).last_promotion and can_reach(board, origin, target)
    return kind_of(move) == PLAIN and can_reach(board, origin, target)


cdef const char* why_illegal(const Board* board, Move move) noexcept nogil:
    """Return why a pseudo-legal move is illegal, or NULL."""
    cdef const Rules* rules = rules_of(board)
    cdef Board after = board[0]
    if rules.verdict(board):
        return rules.game_over_reason
    move_pieces(&after, move)
    rules.side_effects(&after, board, move)
    cdef const char* reason = rules.why_illegal(board, move, &after)
    if reason == NULL and is_in_check(&after, board.turn):
        return b"the mover's king would be in check"
    return reason


cdef bint is_legal_in_variant(const Board* board, Move move) noexcept nogil:
    return is_pseudo_legal(board, move) and not why_illegal(board, move)


cdef inline bint may_go(const Board* board, Square origin, Square target) noexcept nogil:
    """Tell whether a piece that can reach `target` may legally go there.

    In a variant, each promotion is left to be judged alone.
    """
    if is_orthodox(board):
        return spares_king(board, origin, target, target)
    return must_promote(board, origin, target) or not why_illegal(board, make_move(origin, target, PLAIN))


cdef int add_drops(const Board* board, Move* moves, int count, int enough) noexcept nogil:
    cdef Bitboard targets = ~occupied_squares(board) if rules_of(board).has_pockets else 0
    cdef Square target
    cdef Role role
    while targets and count < enough:
        target = pop_square(&targets)
        for role in range(PAWN, QUEEN + 1):
            moves[count] = make_move(0, target, DROP + role)
            count += is_legal_in_variant(board, moves[count])
    return count


cdef void play_in_variant(Board* board, Move move) noexcept nogil:
    cdef Board before = board[0]
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    move_pieces(board, move)
    rules_of(board).side_effects(board, &before, move)
    # Only a double step from the second rank can be taken en passant; horde's from the first cannot.
    if kind_of(move) == PLAIN and origin ^ target == 16 and rank_of(target) == 3 + before.turn:
        if role_of(before.pieces[origin]) == PAWN and en_passant_origins(board, target ^ 8):
            board.en_passant = target ^ 8
    refresh_variant_key(board)
