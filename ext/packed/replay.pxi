# The cursor with which everything replays packed moves. A blob is never trusted to be sound.
#
#     if open_replay(&game, blob):
#         while play_next(&game):
#             ...  # game.board is the position after game.ply moves
#     if game.is_damaged:
#         ...

cdef enum:
    # What a search by replay returns in place of a ply.
    NOT_FOUND = -1
    DAMAGED = -2

cdef struct Replay:
    Board board
    Cursor codes
    size_t ply  # how many moves have been taken
    size_t plies
    Span match_moves  # those that are left; NULL outside a match of bughouse
    size_t match_ply
    bint is_damaged


cdef inline const char* damaged_moves() noexcept nogil:
    return b"the blob is not packed moves, or is damaged"


cdef bint read_match_moves(Replay* game, Cursor end) noexcept nogil:
    cdef uint16_t match_plies = 0
    cdef size_t own = 0
    cdef uint8_t entry
    if <size_t>(end - game.codes) < sizeof(uint16_t) or not rules_of(&game.board).has_partner:
        return False
    memcpy(&match_plies, game.codes, sizeof(uint16_t))
    game.codes += sizeof(uint16_t)
    if end - game.codes < match_plies:
        return False
    game.match_moves = span(game.codes, game.codes + match_plies)
    while game.codes < game.match_moves.end:
        entry = game.codes[0]
        if entry > OWN_MOVE or role_of(entry) > QUEEN or entry == piece_of(BLACK, NO_ROLE):
            return False
        own += entry == OWN_MOVE
        game.codes += 1
    return codes_size(own) == <size_t>(end - game.codes)


cdef bint read_packed_header(Replay* game, Span blob) noexcept nogil:
    if size_of(blob) < PACKED_HEADER_SIZE or blob.start[0] != PACKED_VERSION:
        return False
    cdef uint8_t flags = blob.start[1]
    cdef int variant = flags & VARIANT_BITS
    cdef Cursor fen = blob.start + PACKED_HEADER_SIZE
    if variant >= VARIANT_COUNT or blob.end - fen < blob.start[2]:
        return False
    game.codes = fen + blob.start[2]
    game.match_moves = span(NULL, NULL)
    game.ply = game.match_ply = 0
    if game.codes == fen:
        game.board = RULES[variant].start
    elif parse_fen(&game.board, span(fen, game.codes), variant).fault:
        return False
    game.board.is_chess960 = variant == CHESS960 or flags & CASTLES_AS_CHESS960 != 0
    if unlikely(RULES[variant].has_partner):
        set_pockets_unknown(&game.board, flags & POCKETS_ARE_UNKNOWN != 0)
    if unlikely(flags & HAS_MATCH_MOVES) and not read_match_moves(game, blob.end):
        return False
    game.plies = 2 * <size_t>(blob.end - game.codes) // 3
    return codes_size(game.plies) == <size_t>(blob.end - game.codes)


cdef inline bint open_replay(Replay* game, Span blob) noexcept nogil:
    """Set the cursor on the start position, and tell whether the blob's header is sound."""
    game.is_damaged = not read_packed_header(game, blob)
    return not game.is_damaged


cdef inline bint has_standard_start(Span blob) noexcept nogil:
    """Tell whether a blob that has been opened is of standard chess, with no FEN."""
    return blob.start[1] == STANDARD and blob.start[2] == 0


cdef inline Move move_at(const Replay* game, size_t ply) noexcept nogil:
    """Return the move that is played after `ply` others, unchecked; or NO_MOVE past the end. This looks ahead."""
    return CODED_MOVES[code_at(game.codes, ply)] if likely(ply < game.plies) else <Move>NO_MOVE


cdef void catch_up_with_partner(Replay* game) noexcept nogil:
    cdef uint8_t entry = 0
    while entry != OWN_MOVE:
        receive_piece(&game.board, entry)
        entry = game.match_moves.start[0]
        game.match_moves.start += 1
        game.match_ply += 1


cdef inline Move next_move(Replay* game) noexcept nogil:
    """Return the next move, which must exist, for a caller that checks it and plays it on the board itself.

    In a match this first pockets the pieces that the partner has sent.
    """
    if unlikely(game.match_moves.start != NULL):
        catch_up_with_partner(game)
    game.ply += 1
    return CODED_MOVES[code_at(game.codes, game.ply - 1)]


cdef inline bint play_next(Replay* game) noexcept nogil:
    """Play the next move. Return false at the game's end, or at an illegal move, which sets `is_damaged`."""
    if game.ply == game.plies:
        return False
    if unlikely(not play(&game.board, next_move(game))):
        game.is_damaged = True
        return False
    if PGNLAKE_DEBUG and not is_consistent(&game.board):
        abort()
    return True
