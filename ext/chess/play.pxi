# Making a move.

cdef Bitboard RIGHTS_ENDED_BY[16]  # by the Piece that moves, beside the rights of its own squares


cdef void init_castling_rights() noexcept nogil:
    RIGHTS_ENDED_BY[piece_of(WHITE, KING)] = home_rank(WHITE)
    RIGHTS_ENDED_BY[piece_of(BLACK, KING)] = home_rank(BLACK)


cdef inline void pass_turn(Board* board) noexcept nogil:
    board.fullmoves += board.turn
    board.turn ^= 1
    board.en_passant = NO_EN_PASSANT


cdef void move_pieces(Board* board, Move move) noexcept nogil:
    """Make any kind of move, with no side effect of a variant and no new en passant square."""
    cdef Color us = board.turn
    cdef Square origin = origin_of(move)
    cdef Square target = target_of(move)
    cdef Role role
    board.halfmoves += 1
    if kind_of(move) == CASTLING:
        take_piece(board, origin)
        take_piece(board, target)
        put_piece(board, castled_king(move), piece_of(us, KING))
        put_piece(board, castled_rook(move), piece_of(us, ROOK))
        board.castling_rooks &= ~home_rank(us)
    elif dropped_by(move):
        put_piece(board, target, piece_of(us, dropped_by(move)))
    elif kind_of(move) != NULL_MOVE:
        role = role_of(take_piece(board, origin))
        if take_piece(board, victim_square(move)) or role == PAWN:
            board.halfmoves = 0
        put_piece(board, target, piece_of(us, promotion_of(move) or role))
        board.castling_rooks &= ~(bit(origin) | bit(target) | (home_rank(us) if role == KING else 0))
    pass_turn(board)


cdef inline void move_man(Board* board, Square origin, Square target) noexcept nogil:
    """Move one of the mover's men, and change nothing else."""
    cdef Color us = board.turn
    cdef Piece piece = board.pieces[origin]
    cdef Piece victim = board.pieces[target]
    cdef Bitboard path = bit(origin) | bit(target)
    board.pieces[origin] = 0
    board.pieces[target] = piece
    board.by_role[role_of(victim)] &= ~bit(target)
    board.by_role[role_of(piece)] ^= path
    board.by_color[us ^ 1] &= ~bit(target)
    board.by_color[us] ^= path


cdef inline void play_plain(Board* board, Square origin, Square target, bint keeps_key) noexcept nogil:
    cdef Color us = board.turn
    cdef Piece piece = board.pieces[origin]
    cdef Piece victim = board.pieces[target]
    cdef Bitboard path = bit(origin) | bit(target)
    cdef bint is_pawn = role_of(piece) == PAWN

    move_man(board, origin, target)
    if keeps_key:
        board.placement_key ^= PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target] ^ PIECE_KEYS[victim][target]
    board.castling_rooks &= ~(path | RIGHTS_ENDED_BY[piece])
    # Masks stand in for branches here: which piece moves, and whether it captures, cannot be predicted.
    board.halfmoves = (board.halfmoves + 1) & (<uint32_t>(is_pawn | (victim != 0)) - 1)
    pass_turn(board)
    cdef Bitboard rivals = PAWN_ATTACKS[us][target ^ 8] & squares_of(board, us ^ 1, PAWN)
    rivals &= -<Bitboard>(is_pawn & (origin ^ target == 16))
    if unlikely(rivals != 0) and en_passant_origins(board, target ^ 8):
        board.en_passant = target ^ 8


cdef inline void play_unchecked(Board* board, Move move) noexcept nogil:
    """Make a move that is known to be legal."""
    if not is_orthodox(board):
        play_in_variant(board, move)
    elif likely(kind_of(move) == PLAIN):
        play_plain(board, origin_of(move), target_of(move), True)
    else:
        move_pieces(board, move)


cdef inline bint play(Board* board, Move move) noexcept nogil:
    """Make any 16 bits' move if it is legal, and say whether it was."""
    if unlikely(not is_legal(board, move)):
        return False
    play_unchecked(board, move)
    return True


cdef void settle_rights(Board* board, const Bitboard* kings, const Move* moves, size_t plies) noexcept nogil:
    """Update castling and en passant after plain moves that only moved the men. `kings` has each one's old square."""
    cdef Bitboard touched = 0
    cdef size_t ply
    cdef Color color
    for ply in range(plies if board.castling_rooks else 0):
        touched |= bit(origin_of(moves[ply])) | bit(target_of(moves[ply]))
    board.castling_rooks &= ~touched
    for color in range(2):
        if touched & kings[color]:
            board.castling_rooks &= ~home_rank(color)
    cdef Square last = target_of(moves[plies - 1])
    cdef bint is_double_step = origin_of(moves[plies - 1]) ^ last == 16 and role_of(board.pieces[last]) == PAWN
    board.en_passant = last ^ 8 if is_double_step and en_passant_origins(board, last ^ 8) else <Square>NO_EN_PASSANT


cdef inline Role captured_by(const Board* board, Move move) noexcept nogil:
    if unlikely(kind_of(move) >= CASTLING):
        return NO_ROLE
    return PAWN if kind_of(move) == EN_PASSANT else role_of(board.pieces[target_of(move)])
