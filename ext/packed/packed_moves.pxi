# Packed moves: a start and the moves played from it, in one blob. The layout is in docs/storage.md.

cdef enum:
    PACKED_VERSION = 1
    PACKED_HEADER_SIZE = 3  # version, variant, and the size of the FEN that follows

cdef enum:
    # The variant's byte.
    VARIANT_BITS = 0x1F
    HAS_MATCH_MOVES = 0x20
    POCKETS_ARE_UNKNOWN = 0x40
    CASTLES_AS_CHESS960 = 0x80

cdef enum:
    OWN_MOVE = 16  # among a match's moves; one on the other board is the Piece that it sends here, or 0

cdef const char* BAD_MOVES = b"the blob is not packed moves, or is damaged"

cdef struct PackedGame:
    Board board  # the start, until the caller plays on it
    Cursor codes
    size_t digit  # where among them the next move's starts
    size_t plies
    Span match_moves  # those that are left; NULL outside a match of bughouse
    size_t match_ply


cdef inline size_t packed_size_bound(size_t plies, Span match_moves) noexcept nogil:
    return PACKED_HEADER_SIZE + POSITION_TEXT_SIZE + sizeof(uint16_t) + size_of(match_moves) + codes_size(plies)


cdef void set_pockets_unknown(Board* board, bint are_unknown) noexcept nogil:
    if are_unknown:
        memset(board.pockets, 0, sizeof(board.pockets))
    board.pockets_are_unknown = are_unknown
    refresh_variant_key(board)


cdef inline bint is_usual_start(const Board* board) noexcept nogil:
    cdef const Board* usual = &rules_of(board).start
    if board.halfmoves or board.fullmoves != 1 or board.castling_rooks != usual.castling_rooks:
        return False
    if board.pockets_are_unknown:
        return loose_key(board) == loose_key(usual) and not board.promoted
    return search_key(board) == search_key(usual)


cdef uint8_t* write_packed(
    uint8_t* out, const Board* start, const Move* moves, size_t plies, Span match_moves
) noexcept nogil:
    cdef uint8_t* fen = out + PACKED_HEADER_SIZE
    cdef uint8_t* end = fen if is_usual_start(start) else write_fen(fen, start)
    cdef uint16_t match_plies = size_of(match_moves)
    out[0] = PACKED_VERSION
    out[1] = start.variant | POCKETS_ARE_UNKNOWN * start.pockets_are_unknown
    out[2] = end - fen
    if start.is_chess960 and start.variant != CHESS960:
        out[1] |= CASTLES_AS_CHESS960
    if match_moves.start:
        out[1] |= HAS_MATCH_MOVES
        memcpy(end, &match_plies, sizeof(uint16_t))
        memcpy(end + sizeof(uint16_t), match_moves.start, match_plies)
        end += sizeof(uint16_t) + match_plies
    return write_codes(end, moves, plies)


cdef bint unpack_match_moves(PackedGame* game, Cursor end) noexcept nogil:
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


cdef bint unpack(PackedGame* game, Span blob) noexcept nogil:
    """Read the header of any bytes, and say whether it is sound. The moves are not checked: `play` them."""
    if size_of(blob) < PACKED_HEADER_SIZE or blob.start[0] != PACKED_VERSION:
        return False
    cdef uint8_t flags = blob.start[1]
    cdef int variant = flags & VARIANT_BITS
    cdef Cursor fen = blob.start + PACKED_HEADER_SIZE
    if variant >= VARIANT_COUNT or blob.end - fen < blob.start[2]:
        return False
    game.codes = fen + blob.start[2]
    game.match_moves = span(NULL, NULL)
    game.digit = game.match_ply = 0
    if game.codes == fen:
        game.board = RULES[variant].start
    elif parse_fen(&game.board, span(fen, game.codes), variant).fault:
        return False
    game.board.is_chess960 = variant == CHESS960 or flags & CASTLES_AS_CHESS960 != 0
    if unlikely(RULES[variant].has_partner):
        set_pockets_unknown(&game.board, flags & POCKETS_ARE_UNKNOWN != 0)
    if unlikely(flags & HAS_MATCH_MOVES) and not unpack_match_moves(game, blob.end):
        return False
    game.plies = 2 * <size_t>(blob.end - game.codes) // 3
    return codes_size(game.plies) == <size_t>(blob.end - game.codes)


cdef void catch_up_with_partner(PackedGame* game) noexcept nogil:
    cdef uint8_t entry = 0
    while entry != OWN_MOVE:
        receive_piece(&game.board, entry)
        entry = game.match_moves.start[0]
        game.match_moves.start += 1
        game.match_ply += 1


cdef inline Move next_move(PackedGame* game) noexcept nogil:
    """Call this at most `plies` times. In a match it first pockets the pieces that have arrived."""
    if unlikely(game.match_moves.start != NULL):
        catch_up_with_partner(game)
    game.digit += 3
    return CODED_MOVES[code_at(game.codes, game.digit - 3)]
