# The most used series, over a run of plain moves of chess. These loops only move the men, and so stay in registers.
#
# Each makes the words that its step in ply_series.pxi would. It stops at a move that needs the step, and returns how
# many it has played. A game's last move is left to the step, since only that can be mate.

ctypedef size_t (*PlainRun)(Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil

# What SAN has before the target, above its size in bits: by the role that moves, the role taken, and the origin's file.
cdef uint32_t SAN_STARTS[8][8][8]
cdef uint16_t SQUARE_WORDS[64]


cdef void init_plain_runs() noexcept nogil:
    cdef Square square
    cdef Role role, taken
    cdef uint32_t letter
    cdef int file
    for square in range(64):
        write_square(<uint8_t*>&SQUARE_WORDS[square], square)
    for role in range(PAWN, KING + 1):
        for file in range(8):
            letter = c'a' + file if role == PAWN else piece_letters()[role]
            SAN_STARTS[role][<int>NO_ROLE][file] = 0 if role == PAWN else letter << 8 | 8
            for taken in range(PAWN, KING):
                SAN_STARTS[role][taken][file] = c'x' << 16 | letter << 8 | 16


cdef PlainRun plain_run_for(MoveStep step) noexcept nogil:
    if step == describe_move_step:
        return describe_plain_moves
    if step == uci_step:
        return write_plain_ucis
    if step == san_step:
        return write_plain_sans
    return find_plain_checks if step == check_step else <PlainRun>NULL


cdef size_t describe_plain_moves(Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil:
    cdef size_t ply = 0
    cdef Square origin, target
    while ply < count and is_sound_plain_move(board, moves[ply]):
        origin, target = origin_of(moves[ply]), target_of(moves[ply])
        words[ply] = (
            board.turn + 1 | role_of(board.pieces[origin]) << 8 | origin + 1 << 16 | target + 1 << 24
            | role_of(board.pieces[target]) << 32
        )
        move_man(board, origin, target)
        board.turn ^= 1
        ply += 1
    return ply


cdef size_t write_plain_ucis(Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil:
    cdef size_t ply = 0
    while ply < count and is_sound_plain_move(board, moves[ply]):
        words[ply] = SQUARE_WORDS[origin_of(moves[ply])] | <uint64_t>SQUARE_WORDS[target_of(moves[ply])] << 16
        move_man(board, origin_of(moves[ply]), target_of(moves[ply]))
        board.turn ^= 1
        ply += 1
    return ply


cdef inline uint64_t move_and_see_check(Board* board, Square origin, Square target) noexcept nogil:
    """Move a man and pass the turn. Return 1 if that gives check: from his square, or through the one that he left."""
    cdef Color us = board.turn
    cdef Role role = role_of(board.pieces[origin])
    cdef Square king = king_square(board, us ^ 1)
    cdef Bitboard occupied = occupied_squares(board) ^ bit(origin)
    cdef Bitboard behind = BEYOND[king][origin] & board.by_color[us] & (
        EMPTY_BOARD_ATTACKS[BISHOP][king] & board.by_role[BISHOP]
        | EMPTY_BOARD_ATTACKS[ROOK][king] & board.by_role[ROOK]
        | board.by_role[QUEEN]
    )
    cdef uint64_t aims = ORIGINS[us][role - (role == PAWN)][king] >> target
    cdef uint64_t is_direct = aims & (BETWEEN[king][target] & occupied == 0)
    cdef bint may_discover = (behind != 0) & (BETWEEN[king][origin] & occupied == 0)
    move_man(board, origin, target)
    board.turn = us ^ 1
    return <uint64_t>is_in_check(board, us ^ 1) if unlikely(may_discover) else is_direct


cdef size_t find_plain_checks(Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil:
    cdef size_t ply = 0
    while ply < count and is_sound_plain_move(board, moves[ply]):
        words[ply] = move_and_see_check(board, origin_of(moves[ply]), target_of(moves[ply]))
        ply += 1
    return ply


cdef inline Bitboard twins_of(const Board* board, Square origin, Square target) noexcept nogil:
    """Return the other pieces of the mover's kind that would reach the target on an empty board."""
    cdef Role role = role_of(board.pieces[origin])
    return EMPTY_BOARD_ATTACKS[role][target] & squares_of(board, board.turn, role) & ~bit(origin)


cdef inline bint may_be_ambiguous(const Board* board, Square origin, Square target) noexcept nogil:
    cdef Bitboard twins = twins_of(board, origin, target)
    cdef bint is_clear = BETWEEN[lsb(twins | bit(63))][target] & occupied_squares(board) == 0
    return (twins != 0) & is_clear | more_than_one(twins)


cdef uint64_t long_san_start(const Board* board, Square origin, Square target) noexcept nogil:
    """Return the same as SAN_STARTS, for a move that `may_be_ambiguous`."""
    cdef uint8_t text[8]
    cdef Bitboard twins = twins_of(board, origin, target)
    cdef Square twin = lsb(twins)
    cdef uint64_t captures = board.pieces[target] != 0
    cdef Bitboard pinners = BEYOND[king_square(board, board.turn)][twin] & board.by_color[board.turn ^ 1]
    cdef uint64_t line = c'1' + rank_of(origin) if file_of(twin) == file_of(origin) else c'a' + file_of(origin)
    cdef uint64_t start = piece_letters()[role_of(board.pieces[origin])] | line << 8 | c'x' * captures << 16
    cdef uint64_t size = 2 + captures
    if more_than_one(twins) or pinners & ~board.by_role[PAWN] & ~board.by_role[KING]:
        size = write_bare_san(text, board, make_move(origin, target, PLAIN)) - 2 - text
        start = first_bytes(load64(text), size)
    return start << 8 | 8 * size


cdef size_t write_plain_sans(Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil:
    cdef size_t ply = 0
    cdef Square origin, target
    cdef uint64_t start, ending
    while ply < count and is_sound_plain_move(board, moves[ply]):
        origin, target = origin_of(moves[ply]), target_of(moves[ply])
        if unlikely(may_be_ambiguous(board, origin, target)):
            start = long_san_start(board, origin, target)
        else:
            start = SAN_STARTS[role_of(board.pieces[origin])][role_of(board.pieces[target])][file_of(origin)]
        ending = SQUARE_WORDS[target] | move_and_see_check(board, origin, target) * c'+' << 16
        words[ply] = start >> 8 | ending << (start & 63)
        ply += 1
    return ply


cdef size_t play_plain_run(PlainRun run, Board* board, const Move* moves, size_t count, uint64_t* words) noexcept nogil:
    """Play a run, and then bring the rights to castle and to take en passant up to date. The counters are not."""
    cdef Bitboard kings[2]
    kings[WHITE], kings[BLACK] = squares_of(board, WHITE, KING), squares_of(board, BLACK, KING)
    cdef size_t played = run(board, moves, count, words)
    if played:
        settle_rights(board, kings, moves, played)
    return played
