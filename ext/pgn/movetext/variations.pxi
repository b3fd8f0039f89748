# Opening and closing variations.

cdef inline void catch_up_earlier_board(Parser* parser) noexcept nogil:
    """Advance the line's `earlier_board` to the position before its last move."""
    cdef MoveLine* line = &parser.game.line
    while line.earlier_ply < parser.game.ply - 1:
        play_unchecked(&line.earlier_board, parser.moves[line.earlier_ply])
        line.earlier_ply += 1


cdef void open_variation(Parser* parser, bint continues) noexcept nogil:
    """Start a variation before the last move, or after it if it `continues`. There must be a move, and room to nest."""
    cdef Game* game = &parser.game
    cdef SuspendedLine* parent = &parser.suspended[game.depth]
    catch_up_earlier_board(parser)
    parent.line = game.line
    parent.board = game.board
    parent.ply = game.ply
    parent.continues = continues
    if continues:
        game.line.earlier_board, game.line.earlier_ply = game.board, game.ply
    else:
        game.ply -= 1
        parent.replaced = parser.moves[game.ply]
        game.board = game.line.earlier_board
    game.mismatch = NO_MISMATCH
    game.depth += 1
    game.variations += 1
    game.line.id = game.variations
    game.line.start_ply = game.ply
    game.line.notes_before = game.comments + game.nags


cdef void close_variation(Parser* parser) noexcept nogil:
    """Add the variation's row, and go back to the line that it stood in."""
    cdef Game* game = &parser.game
    cdef const SuspendedLine* parent = &parser.suspended[game.depth - 1]
    cdef VariationColumns* variations = &parser.rows.variations
    cdef const Board* start = &parent.board if parent.continues else &parent.line.earlier_board
    cdef int start_ply = game.line.start_ply
    if game.ply == start_ply and game.line.notes_before == game.comments + game.nags:
        game.variations -= 1  # it is empty, and leaves no gap in the numbers
    elif parser.keeps_games:
        game.last_closed = ClosedVariation(game.line.id, parent.line.id, parent.ply)
        put_number(&variations.game_id, parser.game_id)
        put_number(&variations.variation, game.line.id)
        put_number(&variations.parent_variation, parent.line.id)
        put_number(&variations.start_ply, start_ply)
        put_number(&variations.ply_count, game.ply - start_ply)
        put_packed(&variations.packed_moves, start, &parser.moves[start_ply], game.ply - start_ply, span(NULL, NULL))
    if not parent.continues:
        parser.moves[start_ply] = parent.replaced
    game.mismatch = NO_MISMATCH
    game.line = parent.line
    game.board = parent.board
    game.ply = parent.ply
    game.depth -= 1


cdef inline void end_variation(Parser* parser) noexcept nogil:
    """Close a variation at its bracket, dropping any result in it, which is not the game's."""
    parser.game.marker.end = parser.game.marker.start
    close_variation(parser)
