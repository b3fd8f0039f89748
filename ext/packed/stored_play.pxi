# Replaying moves that an import has checked, in half the time. The board's key is left stale.
#
# A plain move of chess is only tested for damage: the side to move must have a man there who moves that way, and who
# takes no king and none of his own. Castling needs its right and a clear path. Any other move is tested in full.

cdef enum:  # ways of moving. A pawn's are shifted by twice its colour
    AS_PAWN_PUSH = 1
    AS_PAWN_CAPTURE = 2
    AS_KNIGHT = 16
    AS_BISHOP = 32
    AS_ROOK = 64
    AS_KING = 128

cdef uint8_t WAYS_OF_MOVE[64 * 64]  # by a plain Move
cdef uint8_t WAYS_OF_MAN[2][16][16]  # by the side to move, the Piece that moves, and the Piece that it lands on


cdef void init_ways() noexcept nogil:
    cdef uint8_t by_role[KING + 1]
    cdef Square origin, target
    cdef Role role, taken
    cdef Color us
    cdef uint8_t ways
    by_role[:] = [0, AS_PAWN_PUSH, AS_KNIGHT, AS_BISHOP, AS_ROOK, AS_BISHOP | AS_ROOK, AS_KING]
    for us in range(2):
        for role in range(PAWN, KING + 1):
            for taken in range(KING):
                ways = by_role[role] << 2 * us + (taken != NO_ROLE) if role == PAWN else by_role[role]
                WAYS_OF_MAN[us][piece_of(us, role)][piece_of(us ^ 1, taken) if taken else 0] = ways
    for origin in range(64):
        for target in range(64):
            ways = 0
            for role in range(KNIGHT, KING + 1):
                ways |= by_role[role] if EMPTY_BOARD_ATTACKS[role][origin] & bit(target) and role != QUEEN else 0
            for us in range(0 if BACK_RANKS & bit(target) else 2):
                ways |= (ORIGINS[us][<int>PAWN_PUSH][target] >> origin & 1) * AS_PAWN_PUSH << 2 * us
                ways |= (ORIGINS[us][<int>PAWN_CAPTURE][target] >> origin & 1) * AS_PAWN_CAPTURE << 2 * us
            WAYS_OF_MOVE[make_move(origin, target, PLAIN)] = ways


cdef inline bint is_sound_plain_move(const Board* board, size_t move) noexcept nogil:
    """Tell whether a move on a board of chess is plain and undamaged."""
    cdef uint8_t ways = WAYS_OF_MAN[board.turn][board.pieces[move & 63]][board.pieces[move >> 6 & 63]]
    return likely(move < 64 * 64 and ways & WAYS_OF_MOVE[move] != 0)


cdef bint is_sound_unusual_move(const Board* board, Move move) noexcept nogil:
    """Tell whether a move is sound, in a variant or after `is_sound_plain_move` has refused it."""
    if not is_orthodox(board):
        return is_legal_in_variant(board, move)
    if kind_of(move) == CASTLING:
        return judge_castling_ignoring_checks(board, move) == MAY_CASTLE
    return kind_of(move) != PLAIN and captured_by(board, move) != KING and is_legal_special(board, move)


cdef inline bint is_undamaged(const Board* board, Move move) noexcept nogil:
    return is_orthodox(board) and is_sound_plain_move(board, move) or is_sound_unusual_move(board, move)


cdef void play_stored(Board* board, size_t move) noexcept nogil:
    """Make an undamaged move. It is faster out of line, where it has all the registers."""
    if likely(move < 64 * 64) and is_orthodox(board):
        play_plain(board, move & 63, move >> 6, False)
    elif is_orthodox(board):
        move_pieces(board, move)
    else:
        play_in_variant(board, move)


cdef bint play_unusual_move(Replay* game, Move move) noexcept nogil:
    if game.match_moves.start:
        catch_up_with_partner(game)
    if not is_sound_unusual_move(&game.board, move):
        return False
    play_stored(&game.board, move)
    return True


cdef inline bint play_if_undamaged(Replay* game, size_t move) noexcept nogil:
    """Make the next move, which the caller has read and counts."""
    cdef Board* board = &game.board
    if not (is_orthodox(board) and is_sound_plain_move(board, move)):
        return play_unusual_move(game, move)
    play_plain(board, move & 63, move >> 6, False)
    return True


cdef bint play_stored_to(Replay* game, size_t ply) noexcept nogil:
    """Play on to a ply, and tell whether the game has that many undamaged moves. The board's key is left stale."""
    if ply > game.plies:
        return False
    while game.ply < ply:
        if not play_if_undamaged(game, CODED_MOVES[code_at(game.codes, game.ply)]):
            return False
        game.ply += 1
    return True
