# Matching patterns along a game. queries/search/patterns.py reads their text.

cdef enum:
    NOT_FOUND = -1
    DAMAGED = -2

cdef enum:
    MAX_TERMS = 128
    EITHER_SIDE = 2

cdef struct Term:  # so many of these pieces stand in this area
    Bitboard area
    Piece first_piece
    uint64_t other_pieces  # a bit for each
    unsigned int least
    unsigned int spread  # how many more there may be

cdef struct MoveTerm:
    uint16_t kinds  # a bit for each; 0 if any move, or none, will do
    uint16_t roles
    uint16_t victims
    uint16_t wings  # of castling: 1 for the queen's side and 2 for the king's
    Bitboard origins
    Bitboard targets

cdef struct Stage:
    size_t count
    Color turn  # or EITHER_SIDE
    MoveTerm move
    Term terms[MAX_TERMS]

MAX_PATTERN_TERMS = MAX_TERMS


cdef inline bint term_holds(const Term* term, const Diagram* diagram) noexcept nogil:
    cdef Bitboard men = diagram.squares[term.first_piece]
    cdef uint64_t others = term.other_pieces
    while unlikely(others != 0):
        men |= diagram.squares[pop_square(&others)]
    return <unsigned int>popcount(men & term.area) - term.least <= term.spread


cdef bint move_fits(const MoveTerm* term, const Diagram* diagram, Move move) noexcept nogil:
    if move == NO_MOVE or not term.kinds >> kind_of(move) & 1:
        return False
    if kind_of(move) == CASTLING:
        return term.wings >> is_kingside(move) & 1 and term.origins & bit(origin_of(move)) != 0
    return (
        term.roles >> (dropped_by(move) or role_of(diagram.pieces[origin_of(move)])) & 1
        and term.victims >> role_of(diagram.pieces[victim_square(move)]) & 1
        and term.origins & bit(origin_of(move)) != 0
        and term.targets & bit(target_of(move)) != 0
    )


cdef inline bint stage_holds(const Stage* stage, const Diagram* diagram, Color turn, Move following) noexcept nogil:
    cdef size_t index
    for index in range(stage.count):
        if not term_holds(&stage.terms[index], diagram):
            return False
    return stage.turn != turn ^ 1 and (not stage.move.kinds or move_fits(&stage.move, diagram, following))


cdef inline int first_match(
    const Stage* stage, const Stage* last, int plies_in_a_row, PackedGame* game, bint plays_on_board
) noexcept nogil:
    """Where the last stage starts to hold; NOT_FOUND; or DAMAGED. Only moves played on the board are checked."""
    cdef Diagram diagram
    cdef Color turn = game.board.turn
    cdef int streak = 0
    cdef size_t ply
    cdef Move move
    draw_diagram(&diagram, &game.board)
    for ply in range(game.plies + 1):
        move = next_move(game) if likely(ply < game.plies) else <Move>NO_MOVE
        streak = streak + 1 if stage_holds(stage, &diagram, turn, move) else 0
        if unlikely(streak == plies_in_a_row):
            if stage == last:
                return ply + 1 - streak
            stage += 1
            streak = 0
        if not plays_on_board:
            shift(&diagram, move, turn)
        elif ply < game.plies:
            if not play(&game.board, move):
                return DAMAGED
            if is_orthodox(&game.board):
                shift(&diagram, move, turn)
            else:
                draw_diagram(&diagram, &game.board)
        turn ^= 1
    return NOT_FOUND


cdef int read_stage(Stage* stage, terms, turn, move) except -1:
    cdef Term* term
    cdef uint16_t pieces
    if len(terms) > MAX_TERMS:
        raise ValueError("the pattern has too many terms")
    for pieces, area, least, most in terms:
        if not pieces or not 0 <= least <= most <= 64:
            raise ValueError("a term must name pieces, and a count that a board can hold")
        term = &stage.terms[stage.count]
        term[0] = Term(area, lsb(pieces), pieces & (pieces - 1), least, most - least)
        stage.count += 1
    stage.turn = EITHER_SIDE if turn is None else turn
    if move is not None:
        kinds, roles, victims, wings, origins, targets = move
        stage.move = MoveTerm(kinds, roles, victims, wings, origins, targets)
    return 0


cdef class Matcher:
    cdef Stage* stages
    cdef size_t count
    cdef int plies_in_a_row

    def __cinit__(self, patterns, int plies_in_a_row):
        cdef size_t index
        self.count = len(patterns)
        self.plies_in_a_row = plies_in_a_row
        if self.count == 0 or plies_in_a_row < 1:
            raise ValueError("there must be a pattern, and it must hold for a ply")
        self.stages = <Stage*>calloc(self.count, sizeof(Stage))
        if self.stages == NULL:
            raise MemoryError()
        for index in range(self.count):
            terms, turn, move = patterns[index]
            read_stage(&self.stages[index], terms, turn, move)

    def __dealloc__(self):
        free(self.stages)

    def first_plies(self, BorrowedStrings packed_moves not None, int32_t[::1] plies, *, int64_t variants, bint trusted):
        cdef const Strings* games = &packed_moves.view
        cdef const Stage* last = self.stages + self.count - 1
        cdef bint is_damaged = False
        cdef PackedGame game
        cdef size_t row
        if <size_t>plies.shape[0] != games.rows:
            raise ValueError("the arrays differ in length")
        with nogil:
            for row in range(games.rows):
                plies[row] = NOT_FOUND
                if not is_present(games, row):
                    continue
                if not unpack(&game, string_at(games, row)):
                    plies[row] = DAMAGED
                elif not variants >> game.board.variant & 1:
                    continue
                elif trusted and is_orthodox(&game.board):
                    plies[row] = first_match(self.stages, last, self.plies_in_a_row, &game, False)
                else:
                    plies[row] = first_match(self.stages, last, self.plies_in_a_row, &game, True)
                is_damaged |= plies[row] == DAMAGED
        if is_damaged:
            raise ValueError(BAD_MOVES.decode())
