# A pin that tells: a man shields its king, and so cannot take what it attacks, or cannot flee from its attackers.
#
# A pin may last for many moves. The motif belongs to the move that makes it, and to those that make use of it.

cdef struct Pin:
    Square pinned
    Square pinner
    Bitboard attacks  # the pinned man's, once the move is made
    Bitboard line  # the squares to which it may still go


cdef Bitboard men_saved(const Board* board, const Pin* pin) noexcept nogil:
    """Return the men that the pinned man would win, but for the pin."""
    cdef Piece piece = board.pieces[pin.pinned]
    cdef Bitboard prey = attacks_of(piece, pin.pinned, occupied_squares(board)) & ~pin.line
    cdef Bitboard saved = 0
    cdef Square square
    prey &= board.by_color[color_of(piece) ^ 1] & ~board.by_role[KING]
    while prey:
        square = pop_square(&prey)
        saved |= <Bitboard>is_worth_taking(board, square, pin.pinned) << square
    return saved


cdef bint cannot_take(const Replay* game, const Board* after, const Pin* pin, bint is_new) noexcept nogil:
    """Tell whether the next move relies on the pin to keep a man from being taken."""
    cdef Square mover = target_of(move_ahead(game, 0))
    cdef Bitboard saved = men_saved(after, pin)
    if saved and not is_new and not is_in_check(after, after.turn):  # an old pin must save something new
        saved &= bit(mover) | ~after.by_role[PAWN] & ~men_saved(&game.board, pin)
    return saved != 0


cdef bint cannot_flee(const Board* board, const Pin* pin, Square attacker) noexcept nogil:
    """Tell whether the pin holds a piece under an attack that wins it."""
    if role_of(board.pieces[pin.pinned]) == PAWN or not is_worth_taking(board, pin.pinned, attacker):
        return False
    if pin.attacks & pin.line & bit(attacker) and worth_on(board, pin.pinned) <= worth_on(board, attacker):
        return False
    return not loss_on(board, attacker)


cdef inline bint is_traded_next(const Replay* after, Square square) noexcept nogil:
    """Tell whether the next two moves exchange the man on a square for one that is no dearer."""
    cdef Move reply = move_ahead(after, 0)
    cdef Move answer = move_ahead(after, 1)
    return (
        target_of(reply) == square == target_of(answer)
        and origin_of(answer) != square  # as it is for a null move or none, if the square is a1
        and worth_on(&after.board, origin_of(reply)) <= worth_on(&after.board, square)
    )


cdef bint pin_tells(const Replay* game, Move move, Square king, Square pinner, Square pinned) noexcept nogil:
    cdef const Board* before = &game.board
    cdef Square mover = target_of(move)
    cdef Bitboard ours = before.by_color[before.turn] ^ bit(origin_of(move)) ^ bit(mover)
    cdef Bitboard occupied = ours | before.by_color[before.turn ^ 1]
    cdef Bitboard line = BETWEEN[king][pinner] | bit(pinner)
    cdef Pin pin = Pin(pinned, pinner, attacks_of(before.pieces[pinned], pinned, occupied), line)
    if role_of(before.pieces[pinned]) == PAWN and not pin.attacks & ours & ~line:
        return False
    if target_of(move_ahead(game, 1)) == mover and worth_on(before, mover) == worth_on(before, origin_of(move)):
        return False  # the move begins an even trade
    cdef bint is_new = not pinned_men(before, before.turn ^ 1) & bit(pinned)
    cdef Replay after = game[0]
    if not step_ahead(&after) or is_traded_next(&after, pinner) or is_traded_next(&after, mover):
        return False
    if cannot_take(game, &after.board, &pin, is_new):
        return True
    if is_new and cannot_flee(&after.board, &pin, pinner):
        return True
    return attacks_square(&after.board, mover, pinned) and cannot_flee(&after.board, &pin, mover)


cdef bint is_pin(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Square king = king_square(board, board.turn ^ 1)
    cdef Bitboard origin = bit(origin_of(move))
    cdef Bitboard target = bit(target_of(move))
    cdef Bitboard ours = board.by_color[board.turn] & ~origin | target
    cdef Bitboard theirs = board.by_color[board.turn ^ 1] & ~bit(victim_square(move))
    cdef Role role = role_after(board, move)
    cdef Bitboard pinners = sliders_in_line(board, king) & ours & ~target
    cdef Bitboard line
    cdef Square pinner
    pinners |= EMPTY_BOARD_ATTACKS[role][king] & target & -<Bitboard>(BISHOP <= role <= QUEEN)
    while pinners:
        pinner = pop_square(&pinners)
        line = BETWEEN[king][pinner]
        if unlikely((popcount(line & theirs) == 1) & (line & ours == 0)) and kind_of(move) != CASTLING:
            if pin_tells(game, move, king, pinner, lsb(line & theirs)):
                return True
    return False
