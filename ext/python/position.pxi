# One position, given as a FEN and the name of its variant.

def canonical_variant(str name):
    cdef bytes text = name.encode(errors="replace")
    cdef int variant = variant_named(span_of_bytes(text))
    return None if variant == UNKNOWN_VARIANT else VARIANTS[variant]


cdef str fen_of(const Board* board):
    cdef uint8_t fen[POSITION_TEXT_SIZE]
    return text_of(span(fen, write_fen(fen, board)))


cdef tuple describe_move(Board board, Move move):
    """Return a move's SAN, its UCI, and the FEN after it. A drop that the pocket lacks is supplied."""
    cdef uint8_t san[SAN_SIZE]
    cdef uint8_t uci[UCI_SIZE]
    cdef Piece dropped = piece_of(board.turn, dropped_by(move))
    uci_text = text_of(span(uci, write_uci(uci, move, board.is_chess960)))
    if dropped_by(move) and not board.pockets_are_unknown and not board.pockets[dropped]:
        board.pockets[dropped] = 1
    san_text = text_of(span(san, play_and_write_san(san, &board, move)))
    return san_text, uci_text, fen_of(&board)


cdef list completions_of(Position short, bint has_castling_field):
    """Return the positions that a short FEN stands for. The likeliest is first: standard chess, with most rights."""
    cdef OwnedColumn records = OwnedColumn()
    cdef Position each
    cdef size_t index
    put_completions(&records.column, short.board, has_castling_field)
    cdef Memory boards = export_records(&records.column)
    ranked = []
    for index in range(boards.size // sizeof(Board)):
        each = Position.__new__(Position)
        each.board = (<Board*>boards.data)[index]
        each.wanted = WantedPosition(each.board, False, False, short.wanted.any_pockets_and_checks)
        ranked.append((each.board.is_chess960, -popcount(each.board.castling_rooks), index, each))
    return [row[3] for row in sorted(ranked)]


cdef class Position:
    cdef Board board
    cdef WantedPosition wanted
    cdef list alternatives  # None if it stands for itself alone
    cdef readonly str short_fen

    def __init__(self, str fen not None, str variant=None):
        cdef bytes text = fen.encode(errors="replace")
        cdef Span whole = span_of_bytes(text)
        cdef ParsedFen parsed = parse_fen(&self.board, whole, VARIANTS.index(variant) if variant else SHOWN_VARIANT)
        if parsed.fault:
            raise ValueError(f"bad FEN '{quoted(whole).text.decode()}': {parsed.fault.decode()}")
        self.wanted = wanted_position(&self.board, parsed)
        if parsed.fields < 4:
            self.alternatives = completions_of(self, parsed.fields == 3)
            written = self.fen.split()[:parsed.fields]
            if not parsed.has_pockets:
                written[0] = written[0].removesuffix("[]")
            self.short_fen = " ".join(written)

    @property
    def completions(self):
        return list(self.alternatives or [self])

    @property
    def variant(self):
        return VARIANTS[self.board.variant]

    @property
    def key(self):
        return <int64_t>(pocketless_key(&self.board) if self.ignores_pockets_and_checks else search_key(&self.board))

    @property
    def ignores_pockets_and_checks(self):
        return self.wanted.any_pockets_and_checks

    @property
    def fen(self):
        return fen_of(&self.board)

    @property
    def ending(self):
        cdef Ending ending = ending_of(&self.board, NULL, 0, &self.board)
        return None if ending == NO_ENDING else ending_names().decode().split()[ending]

    def moves(self, bint any_drop=False):
        cdef Board board = self.board
        cdef Move moves[MAX_MOVES + 1]
        if self.alternatives is not None:  # of those that allow a move, the first describes it
            return {code: move for each in self.alternatives[::-1] for code, move in each.moves(any_drop).items()}
        board.pockets_are_unknown |= any_drop
        cdef int count = legal_moves(&board, moves, MAX_MOVES)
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
