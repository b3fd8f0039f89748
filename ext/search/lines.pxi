# A variation as a *line*: all the moves from its game's start to its own end. That is searched just as a game is.

cdef struct VariationTree:  # a row for each variation, after the row of the one that it branches from
    const Strings* packed_moves
    const int64_t* parents  # that row, or -1 for the main line
    const int64_t* start_plies


cdef bint put_whole_line(Column* lines, const VariationTree* tree, size_t row, Span main_line) noexcept nogil:
    """Add the packed moves of a variation's line. Return false if the stored rows do not fit together."""
    cdef Move moves[MAX_PLIES]
    cdef Replay part
    cdef int64_t branch = row
    cdef int64_t start
    cdef int64_t plies = -1
    cdef int64_t missing = 0  # how many of the first moves have yet to be read
    while branch >= 0:
        start = tree.start_plies[branch]
        if not open_replay(&part, text_or_empty(tree.packed_moves, branch)) or tree.parents[branch] >= branch:
            return False
        if plies < 0:
            plies = missing = start + part.plies
        if not 0 <= start <= missing <= min(start + <int64_t>part.plies, <int64_t>MAX_PLIES):
            return False
        read_codes(moves + start, part.codes, missing - start)
        missing, branch = start, tree.parents[branch]
    if not open_replay(&part, main_line) or <int64_t>part.plies < missing:
        return False
    read_codes(moves, part.codes, missing)
    if part.match_moves.start:  # what the partner would have sent in a variation is not known
        set_pockets_unknown(&part.board, True)
    put_packed(lines, &part.board, moves, plies, span(NULL, NULL))
    return True
