# The short cut through movetext, where nearly all of the time goes. It stops at anything that needs thought,
# and `read_movetext` takes that token.
#
# A stretch of text is scanned first and played after. In two tight loops the waits for the memo overlap.

cdef Move resolve_unusual(const Parser* parser, const FastMove* plain, Cursor text) noexcept nogil:
    """Castling, a promotion, en passant or a move whose rival is pinned; NO_MOVE if there is anything to report."""
    cdef const Board* board = &parser.game.board
    cdef Move move
    cdef San san
    if plain.castling_form:
        move = castling_move(board, plain.castling_form == SAN_KINGSIDE)
        return move if move != NO_MOVE and judge_castling(board, move) == MAY_CASTLE else NO_MOVE
    cdef Cursor end = parse_san(text, parser.tokenizer.end, &san, parser.tokenizer.notation)
    if end == NULL or end > text + word_size(text) or san.form != SAN_MOVE:
        return NO_MOVE
    move = resolve_san(board, san)
    return move if move != NO_MOVE and (captured_by(board, move) or not san.is_capture) else NO_MOVE


cdef size_t play_stretch(Parser* parser, Stretch* stretch, size_t played, size_t size) noexcept nogil:
    """Go on from `played` of its moves to `size`, and return how many have been played by then."""
    cdef Move* moves = &parser.moves[parser.game.ply]
    while played < size:
        played += fast_play(&parser.game.board, &stretch.moves[played], size - played, &moves[played])
        if played == size:
            break
        moves[played] = resolve_unusual(parser, stretch.moves[played], stretch.texts[played])
        if moves[played] == NO_MOVE:
            break
        play_unchecked(&parser.game.board, moves[played])
        played += 1
    return played


cdef size_t play_up_to_variation(Parser* parser, Stretch* stretch) noexcept nogil:
    """Keep the position before the last move, so that the variation need not replay the line to find it."""
    cdef size_t played = play_stretch(parser, stretch, 0, stretch.size - 1)
    if played < stretch.size - 1:
        return played
    cdef Board before = parser.game.board
    played = play_stretch(parser, stretch, played, stretch.size)
    if played == stretch.size:
        parser.game.line.anchor, parser.game.line.anchor_ply = before, parser.game.ply + played - 1
    return played


cdef void add_stretch_notes(Parser* parser, const Stretch* stretch, size_t played) noexcept nogil:
    """The game's ply and turn are wound back to each note, since it is placed by them."""
    cdef Game* game = &parser.game
    cdef const ScannedNote* note = &stretch.notes[0]
    cdef const ScannedNote* end = note + stretch.note_count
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
            add_comment(parser, comment_of(note))
        else:
            add_glyph(parser, note.size_or_nag)
        note += 1
    game.ply, game.board.turn = first_ply + played, last_turn


cdef inline bint take_plain_bracket(Parser* parser, Cursor at) noexcept nogil:
    """Close a variation, or open one that starts with the number of the move that it replaces."""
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


cdef Cursor read_plain_moves(Parser* parser, Cursor at, Cursor end) noexcept nogil:
    """Returns the first token that it leaves. It takes none that starts in the last STRETCH_SLACK bytes."""
    cdef Stretch stretch
    cdef size_t played
    while end - at > STRETCH_SLACK:
        at = scan_stretch(parser, at, end - STRETCH_SLACK, &stretch)
        if stretch.size > 1 and at < end and at[0] == c'(':
            played = play_up_to_variation(parser, &stretch)
        else:
            played = play_stretch(parser, &stretch, 0, stretch.size)
        parser.game.ply += played
        if stretch.note_count:
            parser.game.may_have_comments = True
            if parser.keeps_games:
                add_stretch_notes(parser, &stretch, played)
        if played < stretch.size:
            return stretch.texts[played]
        if end - at > STRETCH_SLACK and take_plain_bracket(parser, at):
            at += 1
        elif played < STRETCH_PLIES - 1:
            break
    return at


cdef inline bint take_plain_result(Parser* parser, Cursor at) noexcept nogil:
    """Mark a result that is written as the standard has it, with an empty line after it."""
    cdef Cursor end = parser.tokenizer.end
    cdef bint is_draw = starts_with(at, end, b"1/2-1/2")
    cdef bint is_win = starts_with(at, end, b"1-0") | starts_with(at, end, b"0-1")
    cdef Cursor after = at + 3 + 4 * is_draw if is_draw | is_win else end
    if parser.game.depth or not (starts_with(after, end, b"\n\n") or starts_with(after, end, b"\r\n\r\n")):
        return False
    parser.game.marker = span(at, after)
    parser.game.marked_result = DRAWN if is_draw else <Result>(at[0] == c'0')
    return True
