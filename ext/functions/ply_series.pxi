# The columns of `moves` and `move_details` that fit in a machine word. Each is a row of `init_ply_columns`.
#
# A *series* is a word for each ply of a game, which one replay makes. Columns that are cheap to work out together
# share a series, with a byte each. A word or a byte of 0 is NULL.

cdef struct Walk:  # a replay, and what a series remembers along it
    Replay game
    uint8_t origins[64]  # one more than the square on which the man who stands here began; 0 if he was dropped
    Phase phase
    Past past

# Plays a legal move, and returns its word.
ctypedef uint64_t (*MoveStep)(Walk* walk, Move move) noexcept nogil
ctypedef uint64_t (*ReadingStep)(const Readings* readings, int ply) noexcept nogil

cdef enum PlyType:
    LABEL_BYTE  # one more than the number of a word of `labels`
    BOOLEAN_BYTE
    TEXT_WORD  # padded with zeros
    INTEGER_WORD  # as `number_word` makes it
    MILLIS_WORD  # the same; in SQL it is seconds
    MOTIFS_WORD  # the same, of a set of motifs; in SQL it is a list of their names

cdef struct PlyColumn:
    const char* name
    MoveStep of_move  # a column of packed moves has this, and a column of packed readings the next
    ReadingStep of_readings
    PlyType type
    int byte
    const char* labels

cdef enum:
    PLY_COLUMN_COUNT = 25

cdef PlyColumn PLY_COLUMNS[PLY_COLUMN_COUNT]
cdef uint8_t SQUARE_NAMES[64 * 3]


cdef void init_ply_columns() noexcept nogil:
    cdef const char* squares = <const char*>SQUARE_NAMES
    cdef const char* roles = b"P N B R Q K"
    cdef Square square
    for square in range(64):
        write_square(&SQUARE_NAMES[3 * square], square)[0] = c' ' if square < 63 else 0
    PLY_COLUMNS[:] = [
        PlyColumn(b"color", describe_move_step, NULL, LABEL_BYTE, 0, b"white black"),
        PlyColumn(b"piece", describe_move_step, NULL, LABEL_BYTE, 1, roles),
        PlyColumn(b"from_square", describe_move_step, NULL, LABEL_BYTE, 2, squares),
        PlyColumn(b"to_square", describe_move_step, NULL, LABEL_BYTE, 3, squares),
        PlyColumn(b"captured", describe_move_step, NULL, LABEL_BYTE, 4, roles),
        PlyColumn(b"promotion", describe_move_step, NULL, LABEL_BYTE, 5, roles),
        PlyColumn(b"is_castling", describe_move_step, NULL, BOOLEAN_BYTE, 6, NULL),
        PlyColumn(b"is_en_passant", describe_move_step, NULL, BOOLEAN_BYTE, 7, NULL),
        PlyColumn(b"is_check", check_step, NULL, BOOLEAN_BYTE, 0, NULL),
        PlyColumn(b"is_mate", check_step, NULL, BOOLEAN_BYTE, 1, NULL),
        PlyColumn(b"piece_origin", origins_step, NULL, LABEL_BYTE, 0, squares),
        PlyColumn(b"captured_origin", origins_step, NULL, LABEL_BYTE, 1, squares),
        PlyColumn(b"phase", phase_step, NULL, LABEL_BYTE, 0, b"opening middlegame endgame"),
        PlyColumn(b"san", san_step, NULL, TEXT_WORD, 0, NULL),
        PlyColumn(b"uci", uci_step, NULL, TEXT_WORD, 0, NULL),
        PlyColumn(b"move_number", move_number_step, NULL, INTEGER_WORD, 0, NULL),
        PlyColumn(b"match_ply", match_ply_step, NULL, INTEGER_WORD, 0, NULL),
        PlyColumn(b"material_balance", balance_step, NULL, INTEGER_WORD, 0, NULL),
        PlyColumn(b"legal_move_count", legal_count_step, NULL, INTEGER_WORD, 0, NULL),
        PlyColumn(b"motifs", motifs_step, NULL, MOTIFS_WORD, 0, NULL),
        PlyColumn(b"clock", NULL, clock_step, MILLIS_WORD, 0, NULL),
        PlyColumn(b"elapsed", NULL, elapsed_step, MILLIS_WORD, 0, NULL),
        PlyColumn(b"eval_cp", NULL, centipawns_step, INTEGER_WORD, 0, NULL),
        PlyColumn(b"eval_mate", NULL, mate_step, INTEGER_WORD, 0, NULL),
        PlyColumn(b"eval_depth", NULL, depth_step, INTEGER_WORD, 0, NULL),
    ]


cdef inline uint64_t number_word(int64_t number) noexcept nogil:
    return <uint64_t>number << 1 | 1


cdef inline int64_t number_in(uint64_t word) noexcept nogil:
    return <int64_t>word >> 1


cdef uint64_t describe_move_step(Walk* walk, Move move) noexcept nogil:
    cdef Board* board = &walk.game.board
    cdef uint64_t piece = role_of(board.pieces[origin_of(move)])
    cdef uint64_t origin = origin_of(move) + 1
    cdef uint64_t target = target_of(move) + 1
    if kind_of(move) >= NULL_MOVE:
        piece, origin, target = dropped_by(move), 0, target if dropped_by(move) else 0
    elif kind_of(move) == CASTLING and not board.is_chess960:
        target = castled_king(move) + 1
    cdef uint64_t word = (
        board.turn + 1 | piece << 8 | origin << 16 | target << 24 | captured_by(board, move) << 32
        | promotion_of(move) << 40 | <uint64_t>(kind_of(move) == CASTLING) << 48
        | <uint64_t>(kind_of(move) == EN_PASSANT) << 56
    )
    play_stored(board, move)
    return word


cdef uint64_t check_step(Walk* walk, Move move) noexcept nogil:
    cdef Board* board = &walk.game.board
    play_stored(board, move)
    if not is_in_check(board, board.turn):
        return 0
    return 1 | (not has_legal_move(board)) << 8


cdef uint64_t origins_step(Walk* walk, Move move) noexcept nogil:
    cdef uint8_t* origins = walk.origins
    cdef Square square
    for square in range(64 if walk.game.ply == 1 else 0):
        origins[square] = square + 1
    cdef uint64_t mover = origins[origin_of(move)] if kind_of(move) < NULL_MOVE else 0
    cdef uint64_t victim = origins[victim_square(move)] if captured_by(&walk.game.board, move) else 0
    if kind_of(move) == CASTLING:
        origins[castled_rook(move)] = origins[target_of(move)]
        origins[castled_king(move)] = mover
    elif kind_of(move) != NULL_MOVE:
        origins[target_of(move)] = mover
    play_stored(&walk.game.board, move)
    return mover | victim << 8


cdef uint64_t phase_step(Walk* walk, Move move) noexcept nogil:
    if walk.game.ply == 1:
        walk.phase = phase_after(OPENING, &walk.game.board)
    play_stored(&walk.game.board, move)
    walk.phase = phase_after(walk.phase, &walk.game.board)
    return <uint64_t>walk.phase + 1


cdef uint64_t san_step(Walk* walk, Move move) noexcept nogil:
    cdef uint8_t san[SAN_SIZE]
    store64(san, 0)
    play_and_write_san(san, &walk.game.board, move)
    return load64(san)


cdef uint64_t uci_step(Walk* walk, Move move) noexcept nogil:
    cdef uint8_t uci[8]
    store64(uci, 0)
    write_uci(uci, move, walk.game.board.is_chess960)
    play_stored(&walk.game.board, move)
    return load64(uci)


cdef uint64_t move_number_step(Walk* walk, Move move) noexcept nogil:
    cdef uint64_t word = number_word(walk.game.board.fullmoves)
    play_stored(&walk.game.board, move)
    return word


cdef uint64_t match_ply_step(Walk* walk, Move move) noexcept nogil:
    play_stored(&walk.game.board, move)
    return number_word(walk.game.match_ply) if walk.game.match_ply else 0


cdef uint64_t balance_step(Walk* walk, Move move) noexcept nogil:
    play_stored(&walk.game.board, move)
    return number_word(material_points(&walk.game.board, WHITE) - material_points(&walk.game.board, BLACK))


cdef uint64_t legal_count_step(Walk* walk, Move move) noexcept nogil:
    cdef Board* board = &walk.game.board
    cdef uint64_t word = 0 if board.pockets_are_unknown else number_word(count_legal_moves(board))
    play_stored(board, move)
    return word


cdef uint64_t motifs_step(Walk* walk, Move move) noexcept nogil:
    cdef Replay* game = &walk.game
    if game.ply == 1:
        begin_past(&walk.past)
    game.ply -= 1  # the walk has counted this move already
    cdef uint32_t motifs = motifs_of(game, &walk.past, bit(MOTIF_COUNT) - 1)
    game.ply += 1
    remember_move(&walk.past, &game.board, move)
    play_stored(&game.board, move)
    return number_word(motifs) if is_orthodox(&game.board) else 0


cdef inline uint64_t reading_word(int64_t reading) noexcept nogil:
    return 0 if reading == MISSING else number_word(reading)


cdef uint64_t clock_step(const Readings* readings, int ply) noexcept nogil:
    return reading_word(reading_at(readings, CLOCK_SERIES, ply))


cdef uint64_t elapsed_step(const Readings* readings, int ply) noexcept nogil:
    return reading_word(elapsed_at(readings, ply))


cdef uint64_t centipawns_step(const Readings* readings, int ply) noexcept nogil:
    cdef int32_t score = reading_at(readings, EVAL_SERIES, ply)
    return 0 if score == MISSING or score & 1 else number_word(score >> 1)


cdef uint64_t mate_step(const Readings* readings, int ply) noexcept nogil:
    cdef int32_t score = reading_at(readings, EVAL_SERIES, ply)
    return number_word(score >> 1) if score != MISSING and score & 1 else 0


cdef uint64_t depth_step(const Readings* readings, int ply) noexcept nogil:
    return reading_word(reading_at(readings, DEPTH_SERIES, ply))
