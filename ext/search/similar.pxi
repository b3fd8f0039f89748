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
    DARK_BISHOP = 7  # a spare Role. A bishop of the other shade is as unlike as a knight is

cdef struct Likeness:
    Board board
    int16_t weights[16][64]  # what a Piece on a square adds
    int16_t worths[16]  # what each one too many or too few of a kind adds
    int16_t counts[16]  # by kind
    int on_empty_board  # leaving material aside

cdef struct Likenesses:  # one for each way of looking at the board
    size_t count
    Likeness each[MAX_WAYS]

cdef struct Gap:  # between a game's board and the position, leaving the side to move aside
    int distance
    int16_t surpluses[16]  # by kind


cdef inline size_t kind_on(Piece piece, Square square) noexcept nogil:
    cdef bint is_dark_bishop = (role_of(piece) == BISHOP) & (LIGHT_SQUARES >> square & 1 == 0)
    return piece | is_dark_bishop * DARK_BISHOP


cdef void set_up_likeness(Likeness* likeness, const Board* given, int way) noexcept nogil:
    cdef Board* board = &likeness.board
    cdef Bitboard wanted
    cdef Square square, reflected
    cdef Piece piece
    memset(likeness, 0, sizeof(Likeness))
    board[0] = given[0]
    board.turn ^= way & SWAPS_COLORS != 0
    for square in range(64):
        reflected = lsb(reflected_area(bit(square), way))
        board.pieces[reflected] = piece = lsb(reflected_pieces(bit(given.pieces[square]), way))
        likeness.counts[kind_on(piece, reflected)] += piece != 0
    refresh_bitboards(board)
    likeness.on_empty_board = PAWN_DISTANCE * popcount(board.by_role[PAWN])
    for piece in range(16):
        if not PAWN <= role_of(piece) <= KING:
            continue
        wanted = squares_with(board, piece)
        if role_of(piece) != KING:
            likeness.worths[piece] = likeness.worths[kind_on(piece, 0)] = POINT_DISTANCE * worth_of(role_of(piece))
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
    cdef size_t kind
    gap.distance = likeness.on_empty_board
    for kind in range(16):
        gap.surpluses[kind] = -likeness.counts[kind]
    while men:
        square = pop_square(&men)
        gap.distance += likeness.weights[pieces[square]][square]
        gap.surpluses[kind_on(pieces[square], square)] += 1
    for kind in range(16):
        gap.distance += likeness.worths[kind] * abs(gap.surpluses[kind])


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
    cdef size_t kind = kind_on(victim, target)
    gap.distance += likeness.worths[kind] * (1 - 2 * (gap.surpluses[kind] > 0))
    gap.surpluses[kind] -= 1


cdef inline Move reply_at(const Likeness* likeness, const Replay* game, size_t ply, Color turn) noexcept nogil:
    """Return the next move of the position's side to move, if that has the same man on its origin. Else NO_MOVE."""
    cdef Move move = move_at(game, ply + (turn != likeness.board.turn))
    cdef bint has_man = game.board.pieces[origin_of(move)] == likeness.board.pieces[origin_of(move)]
    return move if has_man or dropped_by(move) else <Move>NO_MOVE


cdef bint find_nearest(LineHit* nearest, const Likeness* likeness, Replay game) noexcept nogil:
    """Move a hit to the first ply at which a line is nearer still, if it ever is. Return false if it is damaged."""
    cdef bint is_chess = is_orthodox(&game.board)
    cdef Color turn = game.board.turn
    cdef size_t ply
    cdef int distance
    cdef Gap gap
    measure_gap(&gap, likeness, game.board.pieces)
    for ply in range(game.plies + 1):
        distance = gap.distance + TURN_DISTANCE * (turn != likeness.board.turn)
        if distance < nearest.distance:
            nearest.distance, nearest.ply = distance, ply
            nearest.move = move_code(reply_at(likeness, &game, ply, turn))
        if ply == game.plies:
            break
        if is_chess:
            move_and_measure(&gap, likeness, game.board.pieces, CODED_MOVES[code_at(game.codes, ply)])
        elif play_stored_to(&game, ply + 1):
            measure_gap(&gap, likeness, game.board.pieces)
        else:
            return False
        turn ^= 1
    return True


cdef bint put_nearest(Column* hits, const void* wanted, Span blob, size_t row) noexcept nogil:
    """Add the first ply at which a line is nearest to the position, unless it is of another variant."""
    cdef const Likenesses* likenesses = <const Likenesses*>wanted
    cdef const Board* board = &likenesses.each[0].board
    cdef LineHit nearest = LineHit(row, 0, 0, 0, 0, 0xFFFF)
    cdef Replay game
    cdef size_t way
    if not open_replay(&game, blob):
        return False
    if game.board.variant != board.variant and not (is_orthodox(&game.board) and is_orthodox(board)):
        return True
    for way in range(likenesses.count):
        if not find_nearest(&nearest, &likenesses.each[way], game):
            return False
    put_record(hits, &nearest, sizeof(LineHit))
    return True
