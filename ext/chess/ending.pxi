# A game's result, and what its last position says about how it ended.

cdef enum Result:
    NO_RESULT = -1
    WHITE_WINS  # these two are also the winner's colour
    BLACK_WINS
    DRAWN
    UNDECIDED

cdef enum Ending:
    NO_ENDING = -1
    CHECKMATE
    STALEMATE
    INSUFFICIENT_MATERIAL
    REPETITION
    FIFTY_MOVES
    VARIANT_ENDING

cdef const char* RESULT_NAMES[4]


cdef void init_result_names() noexcept nogil:
    RESULT_NAMES[:] = [b"1-0", b"0-1", b"1/2-1/2", b"*"]


cdef inline const char* ending_names() noexcept nogil:
    return b"checkmate stalemate insufficient_material repetition fifty_moves variant"


cdef inline bint is_checkmate(const Board* board) noexcept nogil:
    return is_in_check(board, board.turn) and not has_legal_move(board)


cdef bint may_have_repeated_twice(const Move* moves, int plies, uint32_t halfmoves) noexcept nogil:
    """Tell whether this side had the same squares occupied at two earlier turns. That spares most games a replay."""
    cdef Bitboard changed = 0
    cdef int returns = 0
    cdef int back
    cdef Move move
    for back in range(1, min(<uint32_t>plies, halfmoves) + 1):
        move = moves[plies - back]
        changed ^= bit(origin_of(move)) ^ bit(target_of(move))
        returns += changed == 0 and back % 2 == 0
    return returns >= 2


cdef inline bint is_same_position(const Board* left, const Board* right) noexcept nogil:
    return (
        left.by_color[WHITE] == right.by_color[WHITE]
        and memcmp(left.pieces, right.pieces, sizeof(left.pieces)) == 0
        and left.turn == right.turn
        and left.castling_rooks == right.castling_rooks
        and left.en_passant == right.en_passant
        and left.variant_key == right.variant_key
    )


cdef int count_occurrences(const Board* start, const Move* moves, int plies, const Board* last) noexcept nogil:
    """Count the times that the game's last position has stood on the board."""
    cdef Board board = start[0]
    cdef int count = 1
    cdef int ply
    for ply in range(plies):
        count += is_same_position(&board, last)
        play_unchecked(&board, moves[ply])
    return count


cdef bint is_third_occurrence(const Board* start, const Move* moves, int plies, const Board* last) noexcept nogil:
    # A third occurrence needs at least four plies with no capture or pawn move, unless drops can undo those.
    if last.halfmoves < 4 and not rules_of(last).has_pockets:
        return False
    if is_orthodox(last) and not may_have_repeated_twice(moves, plies, last.halfmoves):
        return False
    return count_occurrences(start, moves, plies, last) >= 3


cdef bint is_won_by_rule(const Board* board) noexcept nogil:
    if is_orthodox(board):
        return False
    cdef const Rules* rules = rules_of(board)
    return rules.verdict(board) == WON_BY_RULE or (rules.stalemate_wins and not has_legal_move(board))


cdef inline uint8_t check_sign(const Board* board) noexcept nogil:
    """Return what SAN writes after the move that led here: +, # or 0. Any win by a variant's rule is #."""
    if unlikely(is_in_check(board, board.turn)):
        return c'+' if has_legal_move(board) else c'#'
    return c'#' if not is_orthodox(board) and is_won_by_rule(board) else 0


cdef Ending ending_of(const Board* start, const Move* moves, int plies, const Board* last) noexcept nogil:
    cdef const Rules* rules = rules_of(last)
    if rules.verdict(last):
        return VARIANT_ENDING
    if not has_legal_move(last):
        return CHECKMATE if is_in_check(last, last.turn) else VARIANT_ENDING if rules.stalemate_wins else STALEMATE
    if rules.has_partner:
        return NO_ENDING
    if rules.is_dead(last):
        return INSUFFICIENT_MATERIAL
    if is_third_occurrence(start, moves, plies, last):
        return REPETITION
    return FIFTY_MOVES if last.halfmoves >= 100 and not rules.has_pockets else NO_ENDING
