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


cdef int count_fields(Span fen) noexcept nogil:
    cdef int fields = 0
    fen = trimmed(fen)
    if size_of(fen) and fen.end[-1] == c';':
        fen.end -= 1
    while size_of(next_field(&fen)):
        fields += 1
    return fields


cdef list possible_rights(const Board* board):
    """Every set of rooks that could have the right to castle: at most one on each wing of each king."""
    cdef Bitboard rooks
    cdef Square king
    cdef Color color
    cdef int wing
    sets = [0]
    for color in range(2 if rules_of(board).has_castling else 0):
        if squares_of(board, color, KING) & home_rank(color):
            king = king_square(board, color)
            for wing in range(2):
                rooks = squares_of(board, color, ROOK) & wing_of(king, wing)
                choices = [0]
                while rooks:
                    choices.append(bit(pop_square(&rooks)))
                sets = [rights | rook for rights in sets for rook in choices]
    return sets


cdef list possible_en_passant(Board board):
    """No square, and each one on which the side to move could capture if the last move was a double step."""
    cdef uint8_t name[2]
    cdef int file
    squares = [NO_EN_PASSANT]
    for file in range(8):
        name[0], name[1] = c'a' + file, c'3' if board.turn == BLACK else c'6'
        board.en_passant = NO_EN_PASSANT
        parse_en_passant(&board, span(name, name + 2))
        if board.en_passant != NO_EN_PASSANT:
            squares.append(board.en_passant)
    return squares


cdef list completions_of(Position short, bint has_castling_field):
    """The positions that a short FEN stands for. The likeliest is first: standard chess, with the most rights."""
    cdef Position each
    ranked = []
    squares = possible_en_passant(short.board)
    for rights in [short.board.castling_rooks] if has_castling_field else possible_rights(&short.board):
        for square in squares:
            each = Position.__new__(Position)
            each.board, each.ignores_pockets_and_checks = short.board, short.ignores_pockets_and_checks
            each.board.castling_rooks, each.board.en_passant = rights, square
            each.board.is_chess960 |= standard_castling_rooks(&each.board) != each.board.castling_rooks
            ranked.append((each.board.is_chess960, -popcount(rights), len(ranked), each))
    return [row[3] for row in sorted(ranked)]


cdef class Position:
    cdef Board board
    cdef list alternatives  # None if it stands for itself alone
    cdef readonly bint ignores_pockets_and_checks
    cdef readonly str short_fen

    def __init__(self, str fen not None, str variant=None):
        cdef bytes text = fen.encode(errors="replace")
        cdef Span whole = span(text, <Cursor>text + len(text))
        cdef FenReading reading = parse_fen(&self.board, whole, VARIANTS.index(variant) if variant else SHOWN_VARIANT)
        cdef Quote shown
        if reading.fault:
            raise ValueError(f"bad FEN '{quote(&shown, whole).decode()}': {reading.fault.decode()}")
        cdef const Rules* rules = rules_of(&self.board)
        self.ignores_pockets_and_checks = (
            rules.has_pockets and not reading.has_pockets or rules.counts_checks and not reading.has_checks
        )
        cdef int fields = count_fields(whole)
        if fields < 4:
            self.alternatives = completions_of(self, fields == 3)
            written = self.fen.split()[:fields]
            if not reading.has_pockets:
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
        return <int64_t>(loose_key(&self.board) if self.ignores_pockets_and_checks else search_key(&self.board))

    @property
    def keys(self):
        return [self.key] if self.alternatives is None else sorted({each.key for each in self.alternatives})

    @property
    def fen(self):
        return fen_of(&self.board)

    @property
    def ending(self):
        cdef Ending ending = ending_of(&self.board, NULL, 0, &self.board)
        return None if ending == NO_ENDING else ENDING_NAMES.decode().split()[ending]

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
