# Resolving an ambiguous descriptive move by the moves after it.
#
# All the moves that fit are played forward together, a ply at a time, and those that reach the same position
# share it from there on. The work for one game is bounded; past the bound, a move is ambiguous.

cdef struct ResolvedMove:
    Move move  # NO_MOVE if there is none, or several
    const char* warning  # how it was chosen, if that needs a warning; else NULL


cdef Bitboard current_kingside_pieces(const Parser* parser) noexcept nogil:
    """Return the squares of the pieces that started the game on the king's side."""
    cdef Bitboard kingside_pieces = kingside_pieces_at_start(&parser.game.start)
    cdef int ply
    for ply in range(parser.game.ply):
        kingside_pieces = kingside_pieces_after(kingside_pieces, parser.moves[ply])
    return kingside_pieces


cdef bint add_candidate(
    CandidatePositions* candidates, const CandidatePosition* parent, Move move, uint64_t choices
) noexcept nogil:
    """Add the position after `move`, or merge it with an equal one. Return false if there is no room."""
    cdef CandidatePosition position = parent[0]
    cdef CandidatePosition* other
    cdef int index
    play_unchecked(&position.board, move)
    position.kingside = kingside_pieces_after(position.kingside, move) & occupied_squares(&position.board)
    position.choices = choices
    for index in range(candidates.count):
        other = &candidates.each[index]
        if search_key(&other.board) == search_key(&position.board) and other.kingside == position.kingside:
            other.choices |= choices
            return True
    if candidates.count == MAX_CANDIDATE_POSITIONS:
        return False
    candidates.each[candidates.count] = position
    candidates.count += 1
    return True


cdef bint advance_candidates(
    Parser* parser, const CandidatePositions* now, CandidatePositions* later, const Descriptive* text, WingRule rule
) noexcept nogil:
    """Play every move that fits `text` in each position of `now`. Return false if the work or the room runs out."""
    cdef Move moves[MAX_MOVES]
    cdef const CandidatePosition* position
    cdef int index, choice
    later.count = 0
    parser.game.search_steps += now.count
    if parser.game.search_steps > MAX_SEARCH_STEPS:
        return False
    for index in range(now.count):
        position = &now.each[index]
        for choice in range(described_moves(text, &position.board, position.kingside, rule, moves)):
            if not add_candidate(later, position, moves[choice], position.choices):
                return False
    return True


cdef Token next_move_on_line(Parser* parser, Cursor at) noexcept nogil:
    """Return the line's next move, past any variations; else a token that is no move."""
    cdef Token token
    while True:
        token = next_token(&parser.tokenizer, at)
        if token.kind == OPEN_TOKEN:
            token = skip_rest_of_moves(parser, token.text.end, True)
            if token.kind != CLOSE_TOKEN:
                return token
        elif token.kind == NUMBER_TOKEN:
            if starts_next_game(parser, &token):
                return token
        elif token.kind not in (COMMENT_TOKEN, GLYPH_TOKEN, SIGN_TOKEN, STRAY_BRACE_TOKEN):
            return token
        at = token.text.end


cdef uint64_t playable_choices(
    Parser* parser, const Move* moves, uint64_t choices, Cursor at, WingRule rule
) noexcept nogil:
    """Return those bits of `choices` after whose `moves` the rest of the line can be played.

    All of them, if finding out would take too long.
    """
    cdef CandidatePositions* now = &parser.candidates[0]
    cdef CandidatePositions* later = &parser.candidates[1]
    cdef CandidatePosition here
    cdef uint64_t waiting = choices
    cdef Token token
    cdef int index
    here.board = parser.game.board
    here.kingside = current_kingside_pieces(parser)
    now.count = 0
    while waiting:
        index = pop_square(&waiting)
        add_candidate(now, &here, moves[index], bit(index))
    while now.count:
        token = next_move_on_line(parser, at)
        if token.kind != MOVE_TOKEN or token.descriptive.runs_into_next:
            break
        if not advance_candidates(parser, now, later, &token.descriptive, rule):
            return choices
        now, later = later, now
        at = token.text.end
    for index in range(now.count):
        waiting |= now.each[index].choices
    return waiting


cdef ResolvedMove resolve_descriptive(Parser* parser, const Token* token, Move* moves, int* count) noexcept nogil:
    """Return the move that the token means. Every move that fits is left in `moves`, which has room for MAX_MOVES."""
    cdef const Descriptive* text = &token.descriptive
    cdef const Board* board = &parser.game.board
    cdef Bitboard kingside_pieces = current_kingside_pieces(parser) if text.mover.wing or text.target.wing else 0
    cdef const char* by_later_moves = b"the only reading after which the later moves can be played"
    cdef const char* by_starting_wing = b"by the wing that the piece started on, not the one that it stands on"
    cdef uint64_t by_start = 0
    cdef int index
    count[0] = described_moves(text, board, kingside_pieces, BY_START_OR_PLACE, moves)
    if text.runs_into_next or not 0 < count[0] < 64:
        return ResolvedMove(NO_MOVE, NULL)
    if count[0] == 1:
        return ResolvedMove(moves[0], NULL)
    for index in range(count[0]):
        by_start |= <uint64_t>(fits(text, board, moves[index], kingside_pieces, BY_START) != 0) << index

    cdef uint64_t playable = playable_choices(parser, moves, bit(count[0]) - 1, token.text.end, BY_START_OR_PLACE)
    if popcount(playable) == 1 and playable == by_start:
        return ResolvedMove(moves[lsb(playable)], NULL)
    if popcount(playable) == 1:
        return ResolvedMove(moves[lsb(playable)], by_later_moves)
    if popcount(by_start) == 1 and (playable & by_start or not playable):
        return ResolvedMove(moves[lsb(by_start)], by_starting_wing)
    playable = playable_choices(parser, moves, playable & by_start, token.text.end, BY_START)
    return ResolvedMove(moves[lsb(playable)] if popcount(playable) == 1 else <Move>NO_MOVE, by_later_moves)
