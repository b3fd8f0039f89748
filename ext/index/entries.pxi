# A packed game as entries, a trail and a listing.

cdef const char* BAD_IDS = b"a run's game ids must rise, and span less than 2**32"


cdef inline void play_for_keys(Board* board, Square origin, Square target) noexcept nogil:
    """As `play_plain`, but it keeps only what a key needs, and leaves the bitboards stale."""
    cdef Piece piece = board.pieces[origin]
    cdef Piece victim = board.pieces[target]
    board.placement_key ^= PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target] ^ PIECE_KEYS[victim][target]
    board.pieces[origin] = 0
    board.pieces[target] = piece
    board.castling_rooks &= ~(bit(origin) | bit(target) | RIGHTS_ENDED_BY[piece])
    board.turn ^= 1
    board.en_passant = NO_EN_PASSANT


cdef inline bint needs_bitboards(const Board* board, Move move) noexcept nogil:
    """It is no plain move, or may allow en passant. Squares across the edge count too, which costs only time."""
    cdef Square target = target_of(move)
    cdef Piece rival = piece_of(board.turn ^ 1, PAWN)
    cdef bint is_double_step = (origin_of(move) ^ target == 16) & (role_of(board.pieces[origin_of(move)]) == PAWN)
    cdef bint has_rival = (board.pieces[(target - 1) & 63] == rival) | (board.pieces[(target + 1) & 63] == rival)
    return (kind_of(move) != PLAIN) | (is_double_step & has_rival)


cdef void refresh_bitboards(Board* board) noexcept nogil:
    cdef Role role
    cdef Bitboard white, black
    board.by_color[WHITE] = board.by_color[BLACK] = 0
    for role in range(PAWN, KING + 1):
        white = mask_of_64(board.pieces, piece_of(WHITE, role))
        black = mask_of_64(board.pieces, piece_of(BLACK, role))
        board.by_role[role] = white | black
        board.by_color[WHITE] |= white
        board.by_color[BLACK] |= black


cdef inline bint add_entries(
    Sorter* sorter, PackedGame* game, uint32_t number, uint8_t** trail, bint is_trusted
) noexcept nogil:
    """False for an illegal move. Only standard chess can be trusted."""
    cdef Board* board = &game.board
    cdef uint8_t* trail_end = trail[0]
    cdef size_t gap = 0
    cdef size_t ply
    cdef uint64_t key
    cdef Move move
    for ply in range(game.plies):
        key = index_key(search_key(board))
        move = next_move(game)
        if is_trusted and likely(not needs_bitboards(board, move)):
            add_entry(sorter, Entry(key, number, ply, move))
            trail_end = extend_trail(trail_end, &gap, role_of(board.pieces[target_of(move)]), NO_ROLE)
            play_for_keys(board, origin_of(move), target_of(move))
            continue
        if is_trusted:
            refresh_bitboards(board)
        elif not is_legal(board, move):
            return False
        add_entry(sorter, Entry(key, number, ply, move_code(move)))
        trail_end = extend_trail(trail_end, &gap, captured_by(board, move), promotion_of(move))
        play_unchecked(board, move)
    add_entry(sorter, Entry(index_key(search_key(board)), number, game.plies, NO_MOVE))
    refresh_bitboards(board)
    trail_end[0] = (gap + 1) << 3
    trail[0] = trail_end + 1
    return True


cdef const char* add_game(
    RunEncoder* encoder, Sorter* sorter, Span blob, Listing listing, bint is_trusted
) noexcept nogil:
    """Returns what is wrong, or NULL. A lack of memory shows in the trails or the sorter."""
    cdef Column* trails = &encoder.parts.trails
    cdef PackedGame game
    if not can_follow(encoder, listing.game_id):
        return BAD_IDS
    if not unpack(&game, blob) or game.plies > MOST_PLIES:
        return BAD_MOVES
    if not reserve_text(trails, trails.text_size + TRAIL_SIZE_BOUND):
        return NULL
    cdef uint8_t* trail = begin_trail(trails.text + trails.text_size, &game.board)
    if is_trusted and is_orthodox(&game.board):
        add_entries(sorter, &game, encoder.games, &trail, True)
    elif not add_entries(sorter, &game, encoder.games, &trail, False):
        return BAD_MOVES
    cdef size_t size = trail - trails.text - trails.text_size if is_orthodox(&game.board) else 0
    trails.text_size += size
    listing.summary = trail_summary(size, &game.board)
    list_game(encoder, listing)
    return NULL
