# Which moves are legal.

cdef enum:
    # A FEN may hold any material: a square is reached from at most 16 others, and a promotion counts five times.
    MAX_MOVES = 64 * 16 + 8 * 3 * 4 + 4 + 5 * 64

cdef enum CastlingVerdict:
    MAY_CASTLE
    NO_CASTLING_RIGHT
    CASTLING_BLOCKED
    CASTLING_THROUGH_CHECK

# Where a piece may come from on an empty board, by colour, movement and target.
# The movement is the role, but a pawn has two.
cdef enum:
    PAWN_CAPTURE = 0
    PAWN_PUSH = PAWN
    NO_MOVEMENT = 7
cdef Bitboard ORIGINS[2][8][64]


cdef void init_origins() noexcept nogil:
    cdef Color us
    cdef Role role
    cdef Square target
    for us in range(2):
        for target in range(64):
            ORIGINS[us][PAWN_CAPTURE][target] = PAWN_ATTACKS[us ^ 1][target]
            # In horde a pawn steps twice from its first rank too.
            ORIGINS[us][PAWN_PUSH][target] = squares_along(
                target, 0, 1 if us == BLACK else -1, 2 if rank_of(target) ^ 7 * us in (2, 3) else 1
            )
            for role in range(KNIGHT, KING + 1):
                ORIGINS[us][role][target] = EMPTY_BOARD_ATTACKS[role][target]


cdef inline CastlingVerdict judge_castling_ignoring_checks(const Board* board, Move move) noexcept nogil:
    cdef Color us = board.turn
    cdef Square king = origin_of(move)
    cdef Square rook = target_of(move)
    if king != king_square(board, us) or not board.castling_rooks & home_rank(us) & bit(rook):
        return NO_CASTLING_RIGHT
    cdef Bitboard others = occupied_squares(board) & ~bit(king) & ~bit(rook)
    cdef Bitboard king_path = BETWEEN[king][castled_king(move)] | bit(castled_king(move))
    if others & (king_path | BETWEEN[rook][castled_rook(move)] | bit(castled_rook(move))):
        return CASTLING_BLOCKED
    return MAY_CASTLE


cdef CastlingVerdict judge_castling(const Board* board, Move move) noexcept nogil:
    cdef Color us = board.turn
    cdef Square king = origin_of(move)
    cdef Square rook = target_of(move)
    cdef CastlingVerdict verdict = judge_castling_ignoring_checks(board, move)
    if verdict != MAY_CASTLE:
        return verdict
    cdef Bitboard others = occupied_squares(board) & ~bit(king) & ~bit(rook)
    cdef Bitboard exposed = ~check_free_squares(board, us)
    cdef Bitboard enemies = board.by_color[us ^ 1]
    cdef Bitboard crossed = (BETWEEN[king][castled_king(move)] | bit(king)) & exposed
    while crossed:
        if is_attacked(board, pop_square(&crossed), us, enemies, others | bit(rook)):
            return CASTLING_THROUGH_CHECK
    # The rook may have been shielding the square that the king lands on, or may shield it now.
    others |= bit(castled_rook(move))
    if exposed & bit(castled_king(move)) and is_attacked(board, castled_king(move), us, enemies, others):
        return CASTLING_THROUGH_CHECK
    return MAY_CASTLE


cdef inline bint can_reach(const Board* board, Square origin, Square target) noexcept nogil:
    """Tell whether the mover has a piece on `origin` that goes to `target`, ignoring checks and en passant."""
    cdef Role role = role_of(board.pieces[origin])
    cdef unsigned int movement = role - ((role == PAWN) & (board.pieces[target] != 0))
    cdef Bitboard ours = board.by_color[board.turn]
    cdef Bitboard obstacles = BETWEEN[target][origin] & occupied_squares(board) | ours & bit(target)
    return (ORIGINS[board.turn][movement][target] & ours & bit(origin) != 0) & (obstacles == 0)


cdef inline bint must_promote(const Board* board, Square origin, Square target) noexcept nogil:
    return (role_of(board.pieces[origin]) == PAWN) & (bit(target) & BACK_RANKS != 0)


cdef bint is_legal_special(const Board* board, Move move) noexcept nogil:
    cdef Square target = target_of(move)
    if not is_orthodox(board):
        return is_legal_in_variant(board, move)
    if not is_pseudo_legal(board, move):
        return False
    if kind_of(move) == NULL_MOVE:  # passing in check would let the king be captured
        return not is_in_check(board, board.turn)
    # The tests for castling and en passant have seen to the king.
    return kind_of(move) in (CASTLING, EN_PASSANT) or spares_king(board, origin_of(move), target, target)


cdef inline bint is_legal(const Board* board, Move move) noexcept nogil:
    """Tell whether any 16 bits are a legal move. A null move counts as legal, though `legal_moves` does not list it."""
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    if unlikely(kind_of(move) != PLAIN) or not is_orthodox(board):
        return is_legal_special(board, move)
    return (
        can_reach(board, origin, target) & ~must_promote(board, origin, target)
        and spares_king(board, origin, target, target)
    )


cdef inline Bitboard pawn_targets(const Board* board, Square origin) noexcept nogil:
    cdef Bitboard empty = ~occupied_squares(board)
    cdef Bitboard pushes
    if board.turn == WHITE:
        pushes = bit(origin) << 8 & empty
        pushes |= pushes << 8 & empty & (rank_squares(2) | rank_squares(3))
    else:
        pushes = bit(origin) >> 8 & empty
        pushes |= pushes >> 8 & empty & (rank_squares(4) | rank_squares(5))
    return pushes | PAWN_ATTACKS[board.turn][origin] & board.by_color[board.turn ^ 1]


cdef inline Bitboard targets_from(const Board* board, Square origin) noexcept nogil:
    """Return the squares to which the mover's piece goes, ignoring checks, castling and en passant."""
    cdef Role role = role_of(board.pieces[origin])
    if role == PAWN:
        return pawn_targets(board, origin)
    return piece_attacks(role, origin, occupied_squares(board)) & ~board.by_color[board.turn]


cdef int legal_moves(const Board* board, Move* moves, int enough) noexcept nogil:
    """Fill `moves`, which has room for MAX_MOVES, and count them. May stop once it has `enough`."""
    cdef Bitboard origins = board.by_color[board.turn]
    cdef Bitboard targets
    cdef Square origin, target
    cdef Role promotion
    cdef int count = 0
    while origins and count < enough:
        origin = pop_square(&origins)
        targets = targets_from(board, origin)
        while targets:
            target = pop_square(&targets)
            if not may_go(board, origin, target):
                continue
            if must_promote(board, origin, target):
                for promotion in range(KNIGHT, rules_of(board).last_promotion + 1):
                    moves[count] = make_move(origin, target, promotion)
                    count += is_orthodox(board) or is_legal_in_variant(board, moves[count])
            else:
                moves[count] = make_move(origin, target, PLAIN)
                count += 1
    origins = en_passant_origins(board, board.en_passant) if board.en_passant else 0
    while origins:
        moves[count] = make_move(pop_square(&origins), board.en_passant, EN_PASSANT)
        count += 1
    targets = board.castling_rooks & home_rank(board.turn)
    while targets and count < enough:
        moves[count] = make_move(king_square(board, board.turn), pop_square(&targets), CASTLING)
        count += is_legal_special(board, moves[count])
    return count if is_orthodox(board) else add_drops(board, moves, count, enough)


cdef Bitboard pinned_men(const Board* board, Color us) noexcept nogil:
    """Return our men that stand alone between our king and an enemy who would attack it."""
    cdef Square king = king_square(board, us)
    cdef Bitboard pinned = 0
    cdef Bitboard between
    cdef Bitboard snipers = board.by_color[us ^ 1] & (
        EMPTY_BOARD_ATTACKS[ROOK][king] & (board.by_role[ROOK] | board.by_role[QUEEN])
        | EMPTY_BOARD_ATTACKS[BISHOP][king] & (board.by_role[BISHOP] | board.by_role[QUEEN])
    )
    while snipers:
        between = BETWEEN[king][pop_square(&snipers)] & occupied_squares(board)
        pinned |= 0 if more_than_one(between) else between
    return pinned & board.by_color[us]


cdef int count_legal_moves(const Board* board) noexcept nogil:
    """Count the legal moves. Out of check, a man that is not pinned may go wherever he reaches, so few are tried."""
    cdef Move moves[MAX_MOVES]
    cdef Color us = board.turn
    cdef Bitboard may_promote = squares_of(board, us, PAWN) & rank_squares(1 if us == BLACK else 6)
    if not is_orthodox(board) or board.en_passant or may_promote or is_in_check(board, us):
        return legal_moves(board, moves, MAX_MOVES)
    cdef Bitboard doubtful = pinned_men(board, us) | squares_of(board, us, KING)
    cdef Bitboard origins = board.by_color[us]
    cdef Bitboard targets
    cdef Square origin, target
    cdef int count = 0
    while origins:
        origin = pop_square(&origins)
        targets = targets_from(board, origin)
        while targets and doubtful & bit(origin):
            target = pop_square(&targets)
            count += spares_king(board, origin, target, target)
        count += popcount(targets)
    targets = board.castling_rooks & home_rank(us)
    while targets:
        count += is_legal_special(board, make_move(king_square(board, us), pop_square(&targets), CASTLING))
    return count


cdef bint has_legal_move(const Board* board) noexcept nogil:
    """Tell whether the mover has a legal move now, or once a partner has sent a piece."""
    cdef Move moves[MAX_MOVES]
    cdef Board supplied
    cdef Square king = king_square(board, board.turn)
    cdef Bitboard flights = EMPTY_BOARD_ATTACKS[KING][king] & ~board.by_color[board.turn]
    cdef Square flight
    while flights and is_orthodox(board):  # this is asked after a check, and the king can usually step aside
        flight = pop_square(&flights)
        if spares_king(board, king, flight, flight):
            return True
    if not rules_of(board).has_partner:
        return legal_moves(board, moves, 1) > 0
    supplied = board[0]
    supplied.pockets_are_unknown = True
    return legal_moves(&supplied, moves, 1) > 0


cdef uint64_t count_leaves(const Board* board, int depth) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Board child
    cdef uint64_t leaves = 0
    cdef int index
    cdef int count = legal_moves(board, moves, MAX_MOVES)
    if depth <= 1:
        return count
    for index in range(count):
        child = board[0]
        play_unchecked(&child, moves[index])
        leaves += count_leaves(&child, depth - 1)
    return leaves
