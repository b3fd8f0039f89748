# A pin that tells: a man shields its king, and so cannot take what it attacks, or cannot flee from its attackers.

cdef bint cannot_take(const Board* board, Square pinned, Bitboard line) noexcept nogil:
    cdef Piece piece = board.pieces[pinned]
    cdef Bitboard prey = attacks_of(piece, pinned, occupied_squares(board)) & board.by_color[color_of(piece) ^ 1] & ~line
    cdef Square square
    prey &= ~board.by_role[KING]
    while prey:
        square = pop_square(&prey)
        if is_worth_taking(board, square, pinned):
            return True
    return False


cdef bint cannot_flee(const Board* board, Square pinned, Square pinner) noexcept nogil:
    cdef Piece piece = board.pieces[pinned]
    if role_of(piece) == PAWN:
        return False
    if worth_on(board, pinned) > worth_on(board, pinner):
        return True
    if attacks_of(piece, pinned, occupied_squares(board)) & bit(pinner):
        return False
    return not is_defended_against(board, pinned, pinner)


cdef Bitboard men_in_telling_pins(const Board* board, Color them) noexcept nogil:
    cdef Square king = king_square(board, them)
    cdef Bitboard pinners = sliders_in_line(board, king) & board.by_color[them ^ 1]
    cdef Bitboard found = 0
    cdef Bitboard line, shields
    cdef Square pinner
    while pinners:
        pinner = pop_square(&pinners)
        line = BETWEEN[king][pinner]
        shields = line & occupied_squares(board)
        if shields & board.by_color[them] and not more_than_one(shields):
            if cannot_take(board, lsb(shields), line | bit(pinner)) or cannot_flee(board, lsb(shields), pinner):
                found |= shields
    return found


cdef bint is_pin(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef Color them = game.board.turn ^ 1
    cdef Replay ahead = game[0]
    if not step_ahead(&ahead):
        return False
    cdef Bitboard pinned = men_in_telling_pins(&ahead.board, them)
    return pinned and pinned & ~men_in_telling_pins(&game.board, them)
