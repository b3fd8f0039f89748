# Testing a pattern at one moment of a game.

cdef struct GameSoFar:  # a replay, and what it has seen on the way
    Replay game
    Past past
    uint32_t castled  # as in a CASTLED_CLAUSE


cdef inline void begin_game_so_far(GameSoFar* so_far, const Replay* start) noexcept nogil:
    so_far.game, so_far.castled = start[0], 0
    begin_past(&so_far.past)


cdef inline bint play_on_to(GameSoFar* so_far, size_t ply) noexcept nogil:
    """Play on to a ply, which the game must have. Return false, and set `is_damaged`, at a damaged move."""
    cdef Replay* game = &so_far.game
    cdef Move move
    while game.ply < ply:
        move = CODED_MOVES[code_at(game.codes, game.ply)]
        if unlikely(kind_of(move) == CASTLING):
            so_far.castled |= (KING_WING if is_kingside(move) else QUEEN_WING) << 2 * game.board.turn
        remember_move(&so_far.past, &game.board, move)
        if unlikely(not play_if_undamaged(game, move)):
            game.is_damaged = True
            return False
        game.ply += 1
    return True


cdef inline Bitboard squares_with(const Board* board, Piece piece) noexcept nogil:
    return squares_of(board, color_of(piece), role_of(piece)) if piece else ~occupied_squares(board)


cdef inline Bitboard squares_with_any(const Board* board, uint64_t pieces) noexcept nogil:
    cdef Bitboard squares = 0
    while pieces:
        squares |= squares_with(board, pop_square(&pieces))
    return squares


cdef inline bint terms_hold(const Pattern* pattern, size_t first, const Board* board) noexcept nogil:
    cdef const Term* term
    cdef Bitboard men
    cdef size_t index
    for index in range(first, pattern.term_count):
        term = &pattern.terms[index]
        men = squares_with(board, term.first_piece) | squares_with_any(board, term.other_pieces)
        if <unsigned int>popcount(men & term.area) - term.least > term.spread:
            return False
    return True


cdef inline bint move_fits(const MoveTerm* term, const uint8_t* pieces, Move move) noexcept nogil:
    """Tell whether a move is the term's, leaving aside its sign."""
    if move == NO_MOVE or not term.kinds >> kind_of(move) & 1:
        return False
    if kind_of(move) == CASTLING:
        return term.wings >> is_kingside(move) & 1 and term.origins & bit(origin_of(move)) != 0
    return (
        term.targets & bit(target_of(move)) != 0
        and term.origins & bit(origin_of(move)) != 0
        and term.roles >> (dropped_by(move) or role_of(pieces[origin_of(move)])) & 1
        and term.victims >> role_of(pieces[victim_square(move)]) & 1
    )


cdef bint moves_follow(const MoveTerm* term, const MoveTerm* end, const Replay* game) noexcept nogil:
    """Tell whether these moves are played next, in turn."""
    if not move_fits(term, game.board.pieces, move_at(game, game.ply)):
        return False
    cdef Replay ahead = game[0]
    while play_stored_to(&ahead, ahead.ply + 1):
        if term.sign and not is_in_check(&ahead.board, ahead.board.turn):
            return False
        if term.sign == c'#' and has_legal_move(&ahead.board):
            return False
        term += 1
        if term == end:
            return True
        if not move_fits(term, ahead.board.pieces, move_at(&ahead, ahead.ply)):
            return False
    return False


cdef inline int number_of_men(const Pattern* pattern, const Clause* clause, const Board* board) noexcept nogil:
    cdef Bitboard men = squares_with_any(board, clause.bits)
    cdef Bitboard found = men & clause.area
    cdef Bitboard joined = men
    cdef Bitboard having
    cdef const PropertyTerm* term
    cdef size_t index
    for index in range(clause.first, clause.end):
        term = &pattern.properties[index]
        joined &= term.area
        having = squares_having(term.row, term.roles, board, joined)
        joined = joined & ~having if term.is_negated else having
        if term.is_last:
            found, joined = found | joined, men
    return popcount(found)


cdef inline bint is_stalemate(const Board* board) noexcept nogil:
    return not (is_in_check(board, board.turn) or has_legal_move(board) or rules_of(board).verdict(board))


cdef inline bint is_met(const Pattern* pattern, const Clause* clause, const GameSoFar* so_far) noexcept nogil:
    """Tell whether a clause holds, before any negation."""
    cdef const Replay* game = &so_far.game
    cdef const Board* board = &game.board
    cdef ClauseKind kind = clause.kind
    if kind == MEN_CLAUSE:
        return clause.least <= number_of_men(pattern, clause, board) <= clause.most
    if kind == MOTIF_CLAUSE:
        return motifs_of(game, &so_far.past, clause.bits) != 0
    if kind == MOVES_CLAUSE:
        return moves_follow(&pattern.moves[clause.first], &pattern.moves[clause.end], game)
    if kind == BALANCE_CLAUSE:
        return clause.least <= balance_for(board, WHITE) <= clause.most
    if kind == PLY_CLAUSE:
        return clause.least <= <int>game.ply <= clause.most
    if kind == CHECK_CLAUSE:
        return is_in_check(board, board.turn)
    if kind == TURN_CLAUSE:
        return board.turn == clause.bits
    if kind == CASTLED_CLAUSE:
        return so_far.castled & clause.bits == clause.bits
    return game.ply == game.plies and (is_checkmate(board) if kind == MATE_CLAUSE else is_stalemate(board))


cdef bint clauses_hold(const Pattern* pattern, const GameSoFar* so_far) noexcept nogil:
    cdef const Clause* clause
    cdef bint holds = False  # one of the alternatives so far
    cdef size_t index
    for index in range(pattern.clause_count):
        clause = &pattern.clauses[index]
        holds = holds or is_met(pattern, clause, so_far) != clause.is_negated
        if not clause.has_alternative:
            if not holds:
                return False
            holds = False
    return True


cdef bint pattern_holds(const Pattern* pattern, const GameSoFar* so_far) noexcept nogil:
    cdef const Replay* game = &so_far.game
    return (
        terms_hold(pattern, 0, &game.board)
        and pattern.turn != game.board.turn ^ 1
        and (not pattern.move.kinds or move_fits(&pattern.move, game.board.pieces, move_at(game, game.ply)))
        and clauses_hold(pattern, so_far)
    )
