# Settling an ambiguous descriptive move by the moves after it.
#
# All readings are played forward together, a move at a time, and those that reach the same position
# share it from there on. The work for one game is bounded; past the bound, a move is ambiguous.

cdef struct Settled:
    Move move  # NO_MOVE if there is none, or several
    const char* warning  # why it took thought, or NULL


cdef Bitboard kingside_born_now(const Parser* parser) noexcept nogil:
    cdef Bitboard kingside_pieces = kingside_pieces_at_start(&parser.game.start)
    cdef int ply
    for ply in range(parser.game.ply):
        kingside_pieces = kingside_pieces_after(kingside_pieces, parser.moves[ply])
    return kingside_pieces


cdef bint add_future(Futures* futures, const Future* parent, Move move, uint64_t readings) noexcept nogil:
    """False if there is no room."""
    cdef Future future = parent[0]
    cdef Future* other
    cdef int index
    play_unchecked(&future.board, move)
    future.kingside_born = kingside_pieces_after(future.kingside_born, move) & occupied_squares(&future.board)
    future.readings = readings
    for index in range(futures.count):
        other = &futures.each[index]
        if search_key(&other.board) == search_key(&future.board) and other.kingside_born == future.kingside_born:
            other.readings |= readings
            return True
    if futures.count == MAX_FUTURES:
        return False
    futures.each[futures.count] = future
    futures.count += 1
    return True


cdef bint advance_futures(
    Parser* parser, const Futures* now, Futures* later, const Descriptive* text, WingRule rule
) noexcept nogil:
    """False once the work or the room has run out."""
    cdef Move moves[MAX_MOVES]
    cdef const Future* future
    cdef int index, choice
    later.count = 0
    parser.game.search_steps += now.count
    if parser.game.search_steps > MAX_SEARCH_STEPS:
        return False
    for index in range(now.count):
        future = &now.each[index]
        for choice in range(described_moves(text, &future.board, future.kingside_born, rule, moves)):
            if not add_future(later, future, moves[choice], future.readings):
                return False
    return True


cdef Token next_move_on_line(Parser* parser, Cursor at) noexcept nogil:
    """The line's next move, past any variations; else a token that is no move."""
    cdef Token token
    while True:
        token = next_token(&parser.tokenizer, at)
        if token.kind == OPEN_TOKEN:
            token = skip_line(parser, token.text.end, True)
            if token.kind != CLOSE_TOKEN:
                return token
        elif token.kind == NUMBER_TOKEN:
            if starts_next_game(parser, &token):
                return token
        elif token.kind not in (COMMENT_TOKEN, GLYPH_TOKEN, SIGN_TOKEN, STRAY_BRACE_TOKEN):
            return token
        at = token.text.end


cdef uint64_t playable_readings(
    Parser* parser, const Move* moves, uint64_t readings, Cursor at, WingRule rule
) noexcept nogil:
    """Of the `moves` whose bits are in `readings`, those after which the rest of the line can be played.

    All of them, if finding out would take too long.
    """
    cdef Futures* now = &parser.futures[0]
    cdef Futures* later = &parser.futures[1]
    cdef Future here
    cdef uint64_t waiting = readings
    cdef Token token
    cdef int index
    here.board = parser.game.board
    here.kingside_born = kingside_born_now(parser)
    now.count = 0
    while waiting:
        index = pop_square(&waiting)
        add_future(now, &here, moves[index], bit(index))
    while now.count:
        token = next_move_on_line(parser, at)
        if token.kind != MOVE_TOKEN or token.descriptive.runs_into_next:
            break
        if not advance_futures(parser, now, later, &token.descriptive, rule):
            return readings
        now, later = later, now
        at = token.text.end
    for index in range(now.count):
        waiting |= now.each[index].readings
    return waiting


cdef Settled settle_descriptive(Parser* parser, const Token* token, Move* moves, int* count) noexcept nogil:
    """Also leaves every reading in `moves`, which has room for MAX_MOVES."""
    cdef const Descriptive* text = &token.descriptive
    cdef const Board* board = &parser.game.board
    cdef Bitboard kingside_pieces = kingside_born_now(parser) if text.mover.wing or text.target.wing else 0
    cdef const char* by_later_moves = b"the only reading after which the later moves can be played"
    cdef uint64_t by_birth = 0
    cdef int index
    count[0] = described_moves(text, board, kingside_pieces, BY_START_OR_PLACE, moves)
    if text.runs_into_next or not 0 < count[0] < 64:
        return Settled(NO_MOVE, NULL)
    if count[0] == 1:
        return Settled(moves[0], NULL)
    for index in range(count[0]):
        by_birth |= <uint64_t>(fits(text, board, moves[index], kingside_pieces, BY_START) != 0) << index

    cdef uint64_t playable = playable_readings(parser, moves, bit(count[0]) - 1, token.text.end, BY_START_OR_PLACE)
    if popcount(playable) == 1 and playable == by_birth:
        return Settled(moves[lsb(playable)], NULL)
    if popcount(playable) == 1:
        return Settled(moves[lsb(playable)], by_later_moves)
    if popcount(by_birth) == 1 and (playable & by_birth or not playable):
        return Settled(moves[lsb(by_birth)], b"by the wing that the piece started on, not the one that it stands on")
    playable = playable_readings(parser, moves, playable & by_birth, token.text.end, BY_START)
    return Settled(moves[lsb(playable)] if popcount(playable) == 1 else <Move>NO_MOVE, by_later_moves)
