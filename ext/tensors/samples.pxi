# A *sample* is a position and the move played from it, in a form that stands alone and is small enough to shuffle.

cdef struct SamplePosition:  # positions are the same if these bytes are
    Bitboard black
    Bitboard role_bits[3]  # the squares whose role has each bit
    uint8_t castling_files[2]  # of the rooks, by colour
    uint8_t en_passant
    uint8_t turn
    uint32_t padding

cdef struct SampleGame:
    int64_t game_id
    float white_score
    float white_elo
    float black_elo
    bint is_chess960

cdef struct Sample:
    SamplePosition position
    SampleGame game
    int32_t clock_before
    int32_t clock
    int32_t eval_before
    int32_t eval
    uint32_t halfmoves
    uint32_t fullmoves
    uint32_t ply
    uint32_t move


cdef inline void pack_position(SamplePosition* position, const Board* board) noexcept nogil:
    cdef const Bitboard* roles = board.by_role
    position.black = board.by_color[BLACK]
    position.role_bits[0] = roles[PAWN] | roles[BISHOP] | roles[QUEEN]
    position.role_bits[1] = roles[KNIGHT] | roles[BISHOP] | roles[KING]
    position.role_bits[2] = roles[ROOK] | roles[QUEEN] | roles[KING]
    position.castling_files[WHITE], position.castling_files[BLACK] = board.castling_rooks, board.castling_rooks >> 56
    position.en_passant, position.turn, position.padding = board.en_passant, board.turn, 0


cdef inline void unpack_position(Board* board, const SamplePosition* position) noexcept nogil:
    """Set the board's bitboards, turn and en passant square, and nothing else."""
    cdef Bitboard ones = position.role_bits[0]
    cdef Bitboard twos = position.role_bits[1]
    cdef Bitboard fours = position.role_bits[2]
    board.by_role[PAWN], board.by_role[BISHOP], board.by_role[QUEEN] = ones & ~twos & ~fours, ones & twos, ones & fours
    board.by_role[KNIGHT], board.by_role[KING] = twos & ~ones & ~fours, twos & fours
    board.by_role[ROOK] = fours & ~ones & ~twos
    board.by_color[WHITE], board.by_color[BLACK] = (ones | twos | fours) & ~position.black, position.black
    board.castling_rooks = position.castling_files[WHITE] | <Bitboard>position.castling_files[BLACK] << 56
    board.en_passant, board.turn = position.en_passant & 63, position.turn & 1


cdef Sample* write_samples(
    Sample* out, const Sample* end, SampleGame facts, Span blob, const Readings* readings, Span chosen
) noexcept nogil:
    """Write a sample for each bit that is set in `chosen`, and return their end.

    Return NULL if the game is damaged, or they do not fit.
    """
    cdef Replay game
    cdef Move move
    cdef size_t ply
    if not open_replay(&game, blob) or not is_orthodox(&game.board) or game.plies > min(8 * size_of(chosen), MAX_PLIES):
        return NULL
    facts.is_chess960 = game.board.is_chess960
    for ply in range(game.plies):
        move = move_at(&game, ply)
        if chosen.start[ply // 8] >> ply % 8 & 1:
            if out == end:
                return NULL
            pack_position(&out.position, &game.board)
            out.game = facts
            out.clock_before = reading_at(readings, CLOCK_SERIES, <int>ply - 1)
            out.clock = reading_at(readings, CLOCK_SERIES, ply + 1)
            out.eval_before = reading_at(readings, EVAL_SERIES, ply)
            out.eval = reading_at(readings, EVAL_SERIES, ply + 1)
            out.halfmoves, out.fullmoves = game.board.halfmoves, game.board.fullmoves
            out.ply, out.move = ply + 1, move_index(move, facts.is_chess960)
            out += 1
        if not play_next(&game):
            return NULL
    return out
