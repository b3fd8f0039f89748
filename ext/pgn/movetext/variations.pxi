# Opening and closing variations.

cdef inline void catch_up_anchor(Reader* reader) noexcept nogil:
    """To the position before the line's last move."""
    cdef Line* line = &reader.game.line
    while line.anchor_ply < reader.game.ply - 1:
        play_unchecked(&line.anchor, reader.moves[line.anchor_ply])
        line.anchor_ply += 1


cdef void open_variation(Reader* reader, bint continues) noexcept nogil:
    """Go back to before the last move, unless it `continues`. The line must have one, and the nesting some room."""
    cdef Game* game = &reader.game
    cdef Branch* branch = &reader.branches[game.depth]
    catch_up_anchor(reader)
    branch.line = game.line
    branch.board = game.board
    branch.ply = game.ply
    branch.continues = continues
    if continues:
        game.line.anchor, game.line.anchor_ply = game.board, game.ply
    else:
        game.ply -= 1
        branch.replaced = reader.moves[game.ply]
        game.board = game.line.anchor
    game.side_doubt = NO_DOUBT
    game.depth += 1
    game.variations += 1
    game.line.id = game.variations
    game.line.start_ply = game.ply
    game.line.notes_before = game.comments + game.nags


cdef void close_variation(Reader* reader) noexcept nogil:
    cdef Game* game = &reader.game
    cdef const Branch* branch = &reader.branches[game.depth - 1]
    cdef VariationColumns* variations = &reader.rows.variations
    cdef const Board* start = &branch.board if branch.continues else &branch.line.anchor
    cdef int start_ply = game.line.start_ply
    if game.ply == start_ply and game.line.notes_before == game.comments + game.nags:
        game.variations -= 1  # it is empty, and leaves no gap in the numbers
    elif reader.keeps_games:
        game.last_closed = ClosedVariation(game.line.id, branch.line.id, branch.ply)
        put_number(&variations.game_id, reader.game_id)
        put_number(&variations.variation, game.line.id)
        put_number(&variations.parent_variation, branch.line.id)
        put_number(&variations.start_ply, start_ply)
        put_number(&variations.ply_count, game.ply - start_ply)
        put_packed(&variations.packed_moves, start, &reader.moves[start_ply], game.ply - start_ply, span(NULL, NULL))
    if not branch.continues:
        reader.moves[start_ply] = branch.replaced
    game.side_doubt = NO_DOUBT
    game.line = branch.line
    game.board = branch.board
    game.ply = branch.ply
    game.depth -= 1


cdef inline void end_variation(Reader* reader) noexcept nogil:
    """At its bracket. A result in a variation is not the game's."""
    reader.game.marker.end = reader.game.marker.start
    close_variation(reader)
