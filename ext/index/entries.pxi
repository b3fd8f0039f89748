# Adding a packed game to a run: an entry for each position, a material log and a record.


cdef inline const char* ids_out_of_order() noexcept nogil:
    return b"a run's game ids must rise, and span less than 2**32"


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


cdef inline bint may_allow_en_passant(const uint8_t* pieces, Square origin, Square target) noexcept nogil:
    """Tell whether a move may be a double step beside an enemy pawn.

    Other pieces, and squares across the edge, count too, which costs only time.
    """
    cdef uint8_t rival = pieces[origin] ^ 8
    return (origin ^ target == 16) & ((pieces[(target - 1) & 63] == rival) | (pieces[(target + 1) & 63] == rival))


cdef void add_entries_fast(Sorter* sorter, Replay* game, uint32_t number, LogWriter* log) noexcept nogil:
    """Play, unchecked, up to a move that changes more than two squares and the turn.

    This keeps only what a key needs, and leaves the bitboards stale.
    """
    cdef Board* board = &game.board
    cdef uint8_t* pieces = board.pieces
    cdef Bitboard rights = board.castling_rooks
    cdef uint64_t first_key = search_key(board)
    cdef uint64_t key = first_key
    cdef Cursor codes = game.codes
    cdef size_t ply = game.ply
    cdef size_t plies = game.plies
    cdef uint64_t place = entry_place(number, ply)
    cdef LogWriter own = log[0]
    cdef size_t code
    cdef Square origin, target
    cdef Piece piece, victim
    cdef Color color
    for color in range(2):
        if rights & home_rank(color):
            rights |= squares_of(board, color, KING)
    while likely(ply < plies):
        code = code_at(codes, ply)
        origin, target = origin_of(code), target_of(code)
        if unlikely(CODED_MOVES[code] != code) or unlikely((rights >> origin | rights >> target) & 1):
            break
        if unlikely(may_allow_en_passant(pieces, origin, target)):
            break
        piece, victim = pieces[origin], pieces[target]
        pieces[origin], pieces[target] = 0, piece
        add_entry(sorter, key, place, code)
        log_move(&own, role_of(victim), NO_ROLE)
        key ^= PIECE_KEYS[piece][origin] ^ PIECE_KEYS[piece][target] ^ PIECE_KEYS[victim][target] ^ TURN_KEYS[WHITE]
        place += entry_place(0, 1)
        ply += 1
    cdef bint has_turned = (ply - game.ply) & 1
    board.turn ^= has_turned
    board.placement_key ^= key ^ first_key ^ (TURN_KEYS[WHITE] if has_turned else 0)
    game.ply, log[0] = ply, own


cdef bint add_entries(Sorter* sorter, Replay* game, uint32_t number, LogWriter* log, bint is_trusted) noexcept nogil:
    """Add an entry for each position of a game. Return false at an illegal move. Only standard chess can be trusted."""
    cdef Board* board = &game.board
    cdef uint64_t key
    cdef Move move
    while True:
        if is_trusted and not board.en_passant:
            add_entries_fast(sorter, game, number, log)
            refresh_bitboards(board)
        key = search_key(board)
        if game.ply == game.plies:
            break
        move = next_move(game)
        if not is_trusted and not is_legal(board, move):
            return False
        add_entry(sorter, key, entry_place(number, game.ply - 1), move_code(move))
        log_move(log, captured_by(board, move), promotion_of(move))
        play_unchecked(board, move)
    add_entry(sorter, key, entry_place(number, game.ply), NO_MOVE)
    return True


cdef const char* add_game(
    RunEncoder* encoder, Sorter* sorter, Span blob, GameRecord record, bint is_trusted
) noexcept nogil:
    """Add a game to the run. Return what is wrong, or NULL; a lack of memory shows in the logs or the sorter."""
    cdef Column* material_logs = &encoder.parts.material_logs
    cdef Replay game
    if not can_follow(encoder, record.game_id):
        return ids_out_of_order()
    if not open_replay(&game, blob) or game.plies > MAX_PLIES:
        return damaged_moves()
    if not reserve_text(material_logs, material_logs.text_size + MAX_LOG_SIZE):
        return NULL
    cdef uint8_t* start = material_logs.text + material_logs.text_size
    cdef LogWriter log = LogWriter(begin_log(start, &game.board), 0)
    if not add_entries(sorter, &game, encoder.games, &log, is_trusted and is_orthodox(&game.board)):
        return damaged_moves()
    cdef size_t size = end_log(log) - start if is_orthodox(&game.board) else 0
    material_logs.text_size += size
    record.material_summary = summarize_material(size, &game.board)
    add_record(encoder, record)
    return NULL
