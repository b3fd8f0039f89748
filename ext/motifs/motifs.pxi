# The tactics and mates that a move can have. Each is a row of `init_motifs`; docs/motifs.md says what they mean.

# A tactic's test is given the next move unchecked. It runs on every ply, so it rules most out before it plays any.
ctypedef bint (*TacticTest)(const Replay* game, const Past* past, Move move) noexcept nogil
ctypedef bint (*MateTest)(const Mate* mate) noexcept nogil

cdef struct Motif:
    const char* name
    TacticTest is_tactic  # a tactic has this, and a mate the next
    MateTest is_mate

cdef enum:
    MOTIF_COUNT = 14  # a set of motifs has a bit for each
    MOTIF_NAME_SIZE = 24

cdef Motif MOTIF_TABLE[MOTIF_COUNT]
cdef uint8_t MOTIF_NAMES[MOTIF_COUNT * MOTIF_NAME_SIZE]
cdef uint32_t MATE_MOTIFS


cdef void init_motifs() noexcept nogil:
    global MATE_MOTIFS
    cdef uint8_t* out = MOTIF_NAMES
    cdef size_t index
    MOTIF_TABLE[:] = [
        Motif(b"fork", is_fork, NULL),
        Motif(b"pin", is_pin, NULL),
        Motif(b"skewer", is_skewer, NULL),
        Motif(b"discovered_attack", is_discovered_attack, NULL),
        Motif(b"double_check", is_double_check, NULL),
        Motif(b"sacrifice", is_sacrifice, NULL),
        # A mate has one name: the first that fits.
        Motif(b"smothered_mate", NULL, is_smothered_mate),
        Motif(b"back_rank_mate", NULL, is_back_rank_mate),
        Motif(b"anastasia_mate", NULL, is_anastasia_mate),
        Motif(b"hook_mate", NULL, is_hook_mate),
        Motif(b"arabian_mate", NULL, is_arabian_mate),
        Motif(b"boden_mate", NULL, is_boden_mate),
        Motif(b"double_bishop_mate", NULL, is_double_bishop_mate),
        Motif(b"dovetail_mate", NULL, is_dovetail_mate),
    ]
    for index in range(MOTIF_COUNT):
        out = write_text(write_text(out, b" " if index else b""), MOTIF_TABLE[index].name)
        MATE_MOTIFS |= (MOTIF_TABLE[index].is_mate != NULL) << index


cdef inline const char* motif_names() noexcept nogil:
    return <const char*>MOTIF_NAMES


cdef inline uint32_t mate_motifs() noexcept nogil:
    return MATE_MOTIFS


cdef uint32_t mate_motif_of(const Replay* game, Move move) noexcept nogil:
    cdef Replay ahead = game[0]
    cdef size_t index
    if not step_ahead(&ahead) or not is_checkmate(&ahead.board):
        return 0
    cdef Mate mate = mate_on(&ahead.board, move)
    for index in range(MOTIF_COUNT):
        if MOTIF_TABLE[index].is_mate and MOTIF_TABLE[index].is_mate(&mate):
            return bit(index)
    return 0


cdef inline uint32_t motifs_of(const Replay* game, const Past* past, uint32_t wanted) noexcept nogil:
    """Return those of the wanted motifs that the game's next move has. Only standard chess and Chess960 have any."""
    cdef Move move = move_ahead(game, 0)
    cdef uint64_t tactics = wanted & ~MATE_MOTIFS
    cdef uint32_t found = 0
    cdef size_t index
    if unlikely(move == NO_MOVE) or not is_orthodox(&game.board):
        return 0
    while tactics:
        index = pop_square(&tactics)
        found |= MOTIF_TABLE[index].is_tactic(game, past, move) << index
    if unlikely(game.ply + 1 == game.plies) and wanted & MATE_MOTIFS:
        found |= mate_motif_of(game, move) & wanted
    return found
