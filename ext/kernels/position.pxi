# One position, given as a FEN and the name of its variant.

VARIANTS = tuple([RULES[variant].name.decode() for variant in range(VARIANT_COUNT)])


def canonical_variant(str name):
    cdef bytes text = name.encode(errors="replace")
    cdef int variant = variant_named(span(text, <Cursor>text + len(text)))
    return None if variant == UNKNOWN_VARIANT else VARIANTS[variant]


cdef str fen_of(const Board* board):
    cdef uint8_t fen[POSITION_TEXT_SIZE]
    return (<char*>fen)[:write_fen(fen, board) - fen].decode()


cdef tuple describe_move(Board board, Move move):
    """Its SAN, its UCI, and the FEN after it. A drop that the pocket lacks is supplied."""
    cdef uint8_t san[SAN_SIZE]
    cdef uint8_t uci[UCI_SIZE]
    cdef Piece dropped = piece_of(board.turn, dropped_by(move))
    cdef size_t uci_size = write_uci(uci, move, board.is_chess960) - uci
    if dropped_by(move) and not board.pockets_are_unknown and not board.pockets[dropped]:
        board.pockets[dropped] = 1
    cdef size_t san_size = play_and_write_san(san, &board, move) - san
    return (<char*>san)[:san_size].decode(), (<char*>uci)[:uci_size].decode(), fen_of(&board)


cdef class Position:
    cdef Board board
    cdef readonly bint is_loose

    def __cinit__(self, str fen, str variant=None):
        cdef bytes text = fen.encode(errors="replace")
        cdef Span whole = span(text, <Cursor>text + len(text))
        cdef FenReading reading = parse_fen(&self.board, whole, VARIANTS.index(variant) if variant else SHOWN_VARIANT)
        cdef Quote shown
        if reading.fault:
            raise ValueError(f"bad FEN '{quote(&shown, whole).decode()}': {reading.fault.decode()}")
        cdef const Rules* rules = rules_of(&self.board)
        self.is_loose = rules.has_pockets and not reading.has_pockets or rules.counts_checks and not reading.has_checks

    @property
    def variant(self):
        return VARIANTS[self.board.variant]

    @property
    def key(self):
        return <int64_t>(loose_key(&self.board) if self.is_loose else search_key(&self.board))

    @property
    def fen(self):
        return fen_of(&self.board)

    def moves(self, bint any_drop=False):
        cdef Board board = self.board
        cdef Move moves[MOST_MOVES + 1]
        board.pockets_are_unknown |= any_drop
        cdef int count = legal_moves(&board, moves, MOST_MOVES)
        moves[count] = make_move(0, 0, NULL_MOVE)
        count += is_legal(&board, moves[count])
        return {move_code(moves[index]): describe_move(self.board, moves[index]) for index in range(count)}

    def perft(self, int depth):
        cdef uint64_t leaves
        if not 1 <= depth <= 32:
            raise ValueError("the depth must be from 1 to 32")
        with nogil:
            leaves = count_leaves(&self.board, depth)
        return leaves
