# How near a game comes to a position. docs/searching.md gives the measure.
#
# A board's distance is a sum over its men, plus a part for material that only a capture or a promotion changes. So a
# quiet move takes two look-ups.

cdef enum:
    TURN_DISTANCE = 1
    NEAR_PIECE_DISTANCE = 1  # it stands beside a square on which the position has such a piece
    FAR_PIECE_DISTANCE = 2
    PAWN_DISTANCE = 3  # for each square on which only one of the boards has a side's pawn
    POINT_DISTANCE = 3  # for each point of material by which they differ, kind by kind

cdef struct Likeness:
    Board board
    int16_t weights[16][64]  # what a Piece on a square adds
    int16_t worths[16]  # what each one too many or too few of a Piece adds
    int on_empty_board  # leaving material aside

cdef struct Gap:  # between a game's board and the position, leaving the side to move aside
    int distance
    int16_t surpluses[16]  # by Piece


cdef void set_up_likeness(Likeness* likeness, const Board* board) noexcept nogil:
    cdef int points[KING + 1]
    cdef Bitboard wanted
    cdef Square square
    cdef Piece piece
    points[:] = [0, 1, 3, 3, 5, 9, 0]
    memset(likeness, 0, sizeof(Likeness))
    likeness.board, likeness.on_empty_board = board[0], PAWN_DISTANCE * popcount(board.by_role[PAWN])
    for piece in range(16):
        if not PAWN <= role_of(piece) <= KING:
            continue
        wanted = squares_with(board, piece)
        likeness.worths[piece] = POINT_DISTANCE * points[role_of(piece)]
        for square in range(64):
            if role_of(piece) == PAWN:
                likeness.weights[piece][square] = -PAWN_DISTANCE if wanted & bit(square) else PAWN_DISTANCE
            elif not wanted & bit(square):
                likeness.weights[piece][square] = (
                    NEAR_PIECE_DISTANCE if wanted & EMPTY_BOARD_ATTACKS[KING][square] else FAR_PIECE_DISTANCE
                )


cdef void measure_gap(Gap* gap, const Likeness* likeness, const uint8_t* pieces) noexcept nogil:
    cdef Bitboard men = ~mask_of_64(pieces, 0)
    cdef Square square
    cdef Piece piece
    gap.distance = likeness.on_empty_board
    while men:
        square = pop_square(&men)
        gap.distance += likeness.weights[pieces[square]][square]
    for piece in range(16):
        gap.surpluses[piece] = popcount(mask_of_64(pieces, piece)) - popcount(mask_of_64(likeness.board.pieces, piece))
        gap.distance += likeness.worths[piece] * abs(gap.surpluses[piece])


cdef inline void move_and_measure(Gap* gap, const Likeness* likeness, uint8_t* pieces, Move move) noexcept nogil:
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    cdef Piece piece = pieces[origin]
    cdef Piece victim = pieces[target]
    move_men(pieces, move)
    if unlikely(kind_of(move) != PLAIN):
        measure_gap(gap, likeness, pieces)
        return
    gap.distance += likeness.weights[piece][target] - likeness.weights[piece][origin] - likeness.weights[victim][target]
    gap.distance += likeness.worths[victim] * (1 - 2 * (gap.surpluses[victim] > 0))
    gap.surpluses[victim] -= 1


cdef inline Move reply_at(const Likeness* likeness, const Replay* game, size_t ply, Color turn) noexcept nogil:
    """Return the next move of the position's side to move, if that has the same man on its origin. Else NO_MOVE."""
    cdef Move move = move_at(game, ply + (turn != likeness.board.turn))
    cdef bint has_man = game.board.pieces[origin_of(move)] == likeness.board.pieces[origin_of(move)]
    return move if has_man or dropped_by(move) else <Move>NO_MOVE


cdef bint put_nearest(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil:
    """Add the first ply at which a line is nearest to the position, unless it is of another variant."""
    cdef const Likeness* likeness = <const Likeness*>wanted
    cdef Replay game
    cdef Gap gap
    if not open_replay(&game, blob):
        return False
    cdef bint is_chess = is_orthodox(&game.board)
    if is_chess != is_orthodox(&likeness.board) or (not is_chess and game.board.variant != likeness.board.variant):
        return True
    cdef Color turn = game.board.turn
    cdef LineHit nearest = LineHit(row, 0, 0, 0, 0, 0xFFFF)
    cdef size_t ply
    cdef int distance
    measure_gap(&gap, likeness, game.board.pieces)
    for ply in range(game.plies + 1):
        distance = gap.distance + TURN_DISTANCE * (turn != likeness.board.turn)
        if distance < nearest.distance:
            nearest.distance, nearest.ply, nearest.move = distance, ply, move_code(reply_at(likeness, &game, ply, turn))
        if ply == game.plies:
            break
        if is_chess:
            move_and_measure(&gap, likeness, game.board.pieces, CODED_MOVES[code_at(game.codes, ply)])
        elif play_stored_to(&game, ply + 1):
            measure_gap(&gap, likeness, game.board.pieces)
        else:
            return False
        turn ^= 1
    put_record(hits, &nearest, sizeof(LineHit))
    return True
