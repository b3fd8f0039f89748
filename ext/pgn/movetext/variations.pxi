# Opening and closing variations.

cdef inline void catch_up_anchor(Parser* parser) noexcept nogil:
    """To the position before the line's last move."""
    cdef Line* line = &parser.game.line
    while line.anchor_ply < parser.game.ply - 1:
        play_unchecked(&line.anchor, parser.moves[line.anchor_ply])
        line.anchor_ply += 1


cdef void open_variation(Parser* parser, bint continues) noexcept nogil:
    """Go back to before the last move, unless it `continues`. The line must have one, and the nesting some room."""
    cdef Game* game = &parser.game
    cdef Branch* branch = &parser.branches[game.depth]
    catch_up_anchor(parser)
    branch.line = game.line
    branch.board = game.board
    branch.ply = game.ply
    branch.continues = continues
    if continues:
        game.line.anchor, game.line.anchor_ply = game.board, game.ply
    else:
        game.ply -= 1
        branch.replaced = parser.moves[game.ply]
        game.board = game.line.anchor
    game.side_doubt = NO_DOUBT
    game.depth += 1
    game.variations += 1
    game.line.id = game.variations
    game.line.start_ply = game.ply
    game.line.notes_before = game.comments + game.nags


cdef void close_variation(Parser* parser) noexcept nogil:
    cdef Game* game = &parser.game
    cdef const Branch* branch = &parser.branches[game.depth - 1]
    cdef VariationColumns* variations = &parser.rows.variations
    cdef const Board* start = &branch.board if branch.continues else &branch.line.anchor
    cdef int start_ply = game.line.start_ply
    if game.ply == start_ply and game.line.notes_before == game.comments + game.nags:
        game.variations -= 1  # it is empty, and leaves no gap in the numbers
    elif parser.keeps_games:
        game.last_closed = ClosedVariation(game.line.id, branch.line.id, branch.ply)
        put_number(&variations.game_id, parser.game_id)
        put_number(&variations.variation, game.line.id)
        put_number(&variations.parent_variation, branch.line.id)
        put_number(&variations.start_ply, start_ply)
        put_number(&variations.ply_count, game.ply - start_ply)
        put_packed(&variations.packed_moves, start, &parser.moves[start_ply], game.ply - start_ply, span(NULL, NULL))
    if not branch.continues:
        parser.moves[start_ply] = branch.replaced
    game.side_doubt = NO_DOUBT
    game.line = branch.line
    game.board = branch.board
    game.ply = branch.ply
    game.depth -= 1


cdef inline void end_variation(Parser* parser) noexcept nogil:
    """At its bracket. A result in a variation is not the game's."""
    parser.game.marker.end = parser.game.marker.start
    close_variation(parser)
