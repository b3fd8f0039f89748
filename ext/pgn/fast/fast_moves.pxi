# The fast path through movetext, where nearly all of the time goes. It stops at anything unusual, and
# `read_movetext` takes that token.
#
# Many moves are scanned first and then played. In two tight loops, the waits for the SAN cache's memory overlap.

cdef Move resolve_unusual(const Parser* parser, const FastMove* fast, Cursor text) noexcept nogil:
    """Resolve castling, a promotion, en passant or a move whose rival is pinned; NO_MOVE if it needs a report."""
    cdef const Board* board = &parser.game.board
    cdef Move move
    cdef San san
    if fast.castling_form:
        move = castling_move(board, fast.castling_form == SAN_KINGSIDE)
        return move if move != NO_MOVE and judge_castling(board, move) == MAY_CASTLE else NO_MOVE
    cdef Cursor end = parse_san(text, parser.tokenizer.end, &san, parser.tokenizer.notation)
    if end == NULL or end > text + word_size(text) or san.form != SAN_MOVE:
        return NO_MOVE
    move = resolve_san(board, san)
    return move if move != NO_MOVE and (captured_by(board, move) or not san.is_capture) else NO_MOVE


cdef size_t play_scanned_moves(Parser* parser, FastScan* scan, size_t played, size_t size) noexcept nogil:
    """Play the scan's moves from `played` up to `size`, and return how many have been played by then."""
    cdef Move* moves = &parser.moves[parser.game.ply]
    while played < size:
        played += fast_play(&parser.game.board, &scan.moves[played], size - played, &moves[played])
        if played == size:
            break
        moves[played] = resolve_unusual(parser, scan.moves[played], scan.texts[played])
        if moves[played] == NO_MOVE:
            break
        play_unchecked(&parser.game.board, moves[played])
        played += 1
    return played


cdef size_t play_up_to_variation(Parser* parser, FastScan* scan) noexcept nogil:
    """Play the scan's moves, keeping the position before the last so that the variation need not replay the line."""
    cdef size_t played = play_scanned_moves(parser, scan, 0, scan.size - 1)
    if played < scan.size - 1:
        return played
    cdef Board before = parser.game.board
    played = play_scanned_moves(parser, scan, played, scan.size)
    if played == scan.size:
        parser.game.line.earlier_board, parser.game.line.earlier_ply = before, parser.game.ply + played - 1
    return played


cdef void add_scanned_notes(Parser* parser, const FastScan* scan, size_t played) noexcept nogil:
    """Add the comments and glyphs of the moves that were played, winding the ply and turn back to each in turn."""
    cdef Game* game = &parser.game
    cdef const ScannedNote* note = &scan.notes[0]
    cdef const ScannedNote* end = note + scan.note_count
    cdef int first_ply = game.ply - played
    cdef Color last_turn = game.board.turn
    while note < end and end[-1].moves_before > played:
        end -= 1
    while True:
        note = note if game.depth else take_usual_readings(&parser.readings, first_ply, note, end)
        if note == end:
            break
        game.ply, game.board.turn = first_ply + note.moves_before, last_turn ^ (played - note.moves_before) & 1
        if note.comment:
            add_comment(parser, span(note.comment, note.comment + note.size_or_nag))
        else:
            add_glyph(parser, note.size_or_nag)
        note += 1
    game.ply, game.board.turn = first_ply + played, last_turn


cdef inline bint take_fast_bracket(Parser* parser, Cursor at) noexcept nogil:
    """Close a variation, or open one that starts with the number of the move that it replaces. Tell whether it did."""
    cdef Game* game = &parser.game
    if at[0] == c')' and game.depth:
        end_variation(parser)
        return True
    if at[0] != c'(' or game.ply == game.line.start_ply or game.depth == MAX_NESTING:
        return False
    cdef size_t replaced = half_move_of(&game.board) - 1
    at += 1 + (at[1] == c' ')
    if not is_number_of(replaced, load64(at)):
        return False
    at += NUMBER_TEXTS[replaced].size
    if not is_letter(at[at[0] == c' ']):  # more dots would make it Black's number
        return False
    open_variation(parser, False)
    return True


cdef Cursor read_fast_moves(Parser* parser, Cursor at, Cursor end) noexcept nogil:
    """Play moves on the fast path, and return the first token that is left.

    No token that starts in the last SCAN_SLACK bytes is taken.
    """
    cdef FastScan scan
    cdef size_t played
    while end - at > SCAN_SLACK:
        at = fast_scan(parser, at, end - SCAN_SLACK, &scan)
        if scan.size > 1 and at < end and at[0] == c'(':
            played = play_up_to_variation(parser, &scan)
        else:
            played = play_scanned_moves(parser, &scan, 0, scan.size)
        parser.game.ply += played
        if scan.note_count:
            parser.game.may_have_comments = True
            if parser.keeps_games:
                add_scanned_notes(parser, &scan, played)
        if played < scan.size:
            return scan.texts[played]
        if end - at > SCAN_SLACK and take_fast_bracket(parser, at):
            at += 1
        elif played < MAX_SCAN_PLIES - 1:
            break
    return at


cdef inline bint take_fast_result(Parser* parser, Cursor at) noexcept nogil:
    """Record a result in its standard spelling with an empty line after it, and tell whether there was one."""
    cdef Cursor end = parser.tokenizer.end
    cdef bint is_draw = starts_with(at, end, b"1/2-1/2")
    cdef bint is_win = starts_with(at, end, b"1-0") | starts_with(at, end, b"0-1")
    cdef Cursor after = at + 3 + 4 * is_draw if is_draw | is_win else end
    if parser.game.depth or not (starts_with(after, end, b"\n\n") or starts_with(after, end, b"\r\n\r\n")):
        return False
    parser.game.marker = span(at, after)
    parser.game.marked_result = DRAWN if is_draw else <Result>(at[0] == c'0')
    return True
