# A sacrifice: a man is offered and taken, and taking back does not make up for it.
#
# A blunder and a forced loss cost material too. With no engine, the signs of intent are that the next moves bring a
# reward, or that a man in no danger went where it could plainly be taken, and its side played on.

cdef enum:
    LEAST_SACRIFICE = 2  # in pawns
    EXCHANGE_MOVES = 2  # what the mover has won in so many moves may be the first half of an exchange
    COMBINATION_MOVES = 6  # the reward is looked for in so many moves,
    COMBINATION_QUIET_MOVES = 1  # of which so many may be neither check nor capture
    PLAYING_ON_PLIES = 12  # a player who has blundered a piece seldom lasts so long


cdef int greatest_loss(const Board* board, Color us) noexcept nogil:
    """Return the most that we lose by an exchange that the other side starts on any one square."""
    cdef Bitboard attacked = board.by_color[us] & attack_map(board, us ^ 1, board.by_color[us ^ 1])
    cdef int loss = 0
    attacked &= ~board.by_role[KING]
    while attacked:
        loss = max(loss, loss_on(board, pop_square(&attacked)))
    return loss


cdef int lead_before_exchange(const Board* board, const Past* past) noexcept nogil:
    """Return the mover's lowest lead in material at its last few turns, this one included.

    A dip that lasts one turn does not count: it is only the wait for a recapture.
    """
    cdef int leads[EXCHANGE_MOVES + 2]  # by how many turns ago
    cdef int turn
    leads[0] = balance_for(board, board.turn)
    for turn in range(1, EXCHANGE_MOVES + 2):
        leads[turn] = leads[turn - 1] - points_won(past, 2 * turn) + points_won(past, 2 * turn - 1)
    cdef int lowest = leads[0]
    if leads[1] > lowest:
        lowest = min(leads[1], lowest + greatest_loss(board, board.turn ^ 1))
    for turn in range(1, EXCHANGE_MOVES + 1):
        lowest = min(lowest, max(leads[turn], leads[turn + 1]))
    return lowest


cdef enum Reward:
    NO_REWARD
    LESSER_REWARD  # more material than before, a lasting attack, or the game's last move
    MATE_REWARD


cdef Reward reward_of(const Replay* accepted, int lead) noexcept nogil:
    """Play on from the capture of the offered man, for as long as its side keeps forcing the play."""
    cdef Replay ahead = accepted[0]
    cdef Color us = ahead.board.turn
    cdef int quiet_moves = 0
    cdef bint is_capture
    cdef Move move
    for _ in range(COMBINATION_MOVES):
        move = move_ahead(&ahead, 0)
        is_capture = captured_by(&ahead.board, move) or promotion_of(move)
        if not step_ahead(&ahead):
            return NO_REWARD
        if ahead.ply == ahead.plies:
            return MATE_REWARD if is_checkmate(&ahead.board) else LESSER_REWARD
        if is_capture and settled_balance(&ahead.board, us, target_of(move)) > lead:
            return LESSER_REWARD
        quiet_moves += not is_capture and not is_in_check(&ahead.board, us ^ 1)
        if quiet_moves > COMBINATION_QUIET_MOVES or not step_ahead(&ahead):
            return NO_REWARD
    return LESSER_REWARD


cdef bint is_plain_offer(const Replay* game, Move move) noexcept nogil:
    """Tell whether a side that is in no trouble puts a man where an exchange plainly loses material."""
    cdef const Board* board = &game.board
    cdef Color us = board.turn
    cdef Square target = target_of(move)
    cdef Replay ahead = game[0]
    if balance_for(board, us) < -LEAST_SACRIFICE or greatest_loss(board, us) >= LEAST_SACRIFICE:
        return False
    if role_of(board.pieces[target]) == PAWN and (rank_of(target) ^ 7 * us) <= 2:
        return False  # it was about to promote
    return step_ahead(&ahead) and settled_balance(&ahead.board, us, target) <= balance_for(board, us) - LEAST_SACRIFICE


cdef bint gives_up_material(const Replay* game, const Past* past, Move move, bint offers_mover) noexcept nogil:
    cdef Color us = game.board.turn
    cdef int lead = lead_before_exchange(&game.board, past)
    cdef int most_left = lead - LEAST_SACRIFICE
    cdef Replay accepted = game[0]
    if not (step_ahead(&accepted) and step_ahead(&accepted)) or balance_for(&accepted.board, us) > most_left:
        return False
    cdef Replay answered = accepted
    if not step_ahead(&answered) or balance_for(&answered.board, us) > most_left:
        return False
    cdef Reward reward = reward_of(&accepted, lead)
    if reward == MATE_REWARD:
        return True
    if is_in_check(&game.board, us):
        return False
    if balance_for(&accepted.board, us) + greatest_loss(&accepted.board, us ^ 1) > most_left:
        return False  # the recapture is only put off
    if reward == NO_REWARD:
        return offers_mover and game.plies - game.ply > PLAYING_ON_PLIES and is_plain_offer(game, move)
    if offers_mover:
        return True
    # A man that is only left to be taken was usually lost anyway, unless that gains the time for a check. Even then
    # it was no more than bait, if its taker falls next.
    return is_in_check(&answered.board, us ^ 1) and target_of(move_ahead(game, 4)) != target_of(move_ahead(game, 1))


cdef bint is_sacrifice(const Replay* game, const Past* past, Move move) noexcept nogil:
    cdef const Board* board = &game.board
    cdef Move reply = move_ahead(game, 1)
    cdef Square offered = target_of(reply)
    cdef bint offers_mover = offered == target_of(move)
    cdef int cost = worth_on(board, origin_of(move) if offers_mover else offered) - worth_on(board, target_of(move))
    if likely(cost < LEAST_SACRIFICE):
        return False
    if target_of(move_ahead(game, 2)) == offered:  # most captures are taken back at once
        cost -= worth_on(board, origin_of(reply))
    return cost >= LEAST_SACRIFICE and gives_up_material(game, past, move, offers_mover)
