# Checking move numbers, and the side to which their dots give a move.

cdef int count_dots(Cursor at, Cursor end) noexcept nogil:
    """Count the dots that come next, with any space among them. An ellipsis is three."""
    cdef int dots = 0
    end = within(at, end, PEEK)
    while True:
        at = skip_space(at, end)
        if accept(&at, end, b"."):
            dots += 1
        elif accept(&at, end, b"\xe2\x80\xa6") or accept(&at, end, b"\x85"):
            dots += 3
        else:
            return dots


cdef int dots_after_number(const Parser* parser, const Token* number) noexcept nogil:
    cdef Cursor at = number.text.start
    read_number(&at, number.text.end, 7)
    return count_dots(at, parser.tokenizer.end)


cdef NumberMismatch mismatch_of_number(const Parser* parser, const Token* number) noexcept nogil:
    cdef const Game* game = &parser.game
    cdef int dots = dots_after_number(parser, number)
    cdef bint follows_move = game.ply > game.line.start_ply
    if game.match.is_on or game.has_shifted_numbers:
        return NO_MISMATCH
    if dots >= 2 or game.board.turn == WHITE:
        return OTHER_SIDE if (dots >= 2) != game.board.turn else NO_MISMATCH
    if (follows_move or game.depth) and <uint32_t>number.number == game.board.fullmoves:
        return REPEATED_NUMBER if dots else NO_MISMATCH
    return OTHER_SIDE if dots or (follows_move and <uint32_t>number.number == game.board.fullmoves + 1) else NO_MISMATCH


cdef Advance check_move_number(Parser* parser, const Token* token) noexcept nogil:
    cdef Cursor end = parser.tokenizer.end
    cdef uint32_t due = parser.game.board.fullmoves
    if starts_next_game(parser, token):
        return Advance(token.text.start, True)
    if token.board_letter or skip_blanks(token.text.end, within(token.text.end, end, 2)) == end:
        return fail_word(parser, token)
    if <uint32_t>token.number != due and not has_reported(parser, MOVE_NUMBER):
        warn(parser, MOVE_NUMBER, parser.game.ply + 1, token.text, b"move %u is numbered %d", due, token.number)
    parser.game.mismatch = mismatch_of_number(parser, token)
    return Advance(token.text.end, False)


cdef inline void note_lone_dots(Parser* parser, Cursor at) noexcept nogil:
    """Record a mismatch if White is to move and dots come next, as books write Black's move: ... Rd5."""
    cdef Game* game = &parser.game
    if game.board.turn == WHITE and not game.has_shifted_numbers and count_dots(at, parser.tokenizer.end) >= 2:
        game.mismatch = OTHER_SIDE


cdef Advance take_misnumbered_move(Parser* parser, const Token* token) noexcept nogil:
    """Play a move whose number names the side that is not to move, unless that side could play it too."""
    cdef Game* game = &parser.game
    cdef NumberMismatch mismatch = game.mismatch
    cdef Board passed = game.board
    cdef Move move = first_fitting_move(parser, token, &game.board)
    cdef char reason[REASON_SIZE]
    game.mismatch = NO_MISMATCH
    pass_turn(&passed)
    snprintf(
        reason, REASON_SIZE, b"it is numbered as %s's move, but %s is to move",
        color_name(passed.turn), color_name(game.board.turn),
    )
    cdef bint fits_other_side = kind_of(move) != NULL_MOVE and first_fitting_move(parser, token, &passed) != NO_MOVE
    if mismatch == OTHER_SIDE and fits_other_side:
        return fail_move(parser, token, AMBIGUOUS if move else ILLEGAL, reason)
    if move and (mismatch == OTHER_SIDE or fits_other_side or not has_reported(parser, MOVE_NUMBER)):
        warn(
            parser, MOVE_NUMBER, game.ply + 1, token.text, b"%s was played for %s: %s",
            quoted(token.text).text, color_name(game.board.turn), reason,
        )
    # Puzzles often number from the solver's side, and then every later number is out by half a move.
    game.has_shifted_numbers |= game.ply == 0 and game.depth == 0 and game.board.turn == BLACK
    return take_move(parser, token)


cdef bint continues_line(Parser* parser, Cursor at) noexcept nogil:
    """Tell whether the variation that starts here goes on from the last move, as in 3. Nxe5 (3... fxe5)."""
    cdef Game* game = &parser.game
    cdef Token token = first_word(parser, at)
    while token.kind == GLYPH_TOKEN and not is_letter(token.text.start[0]):
        token = first_word(parser, token.text.end)
    cdef int dots = count_dots(at, parser.tokenizer.end)
    cdef bint is_numbered = token.kind == NUMBER_TOKEN and not token.board_letter
    cdef bint has_next_number = game.board.turn == BLACK
    if is_numbered:
        dots = dots_after_number(parser, &token)
        has_next_number = <uint32_t>token.number == game.board.fullmoves
        has_next_number |= dots >= 2 and has_reported(parser, MOVE_NUMBER)
        token = first_word(parser, token.text.end)
    note_looked_at(&parser.tokenizer, token.text.end)
    cdef bint says_so = has_next_number and (dots >= 2) == game.board.turn
    if token.kind != MOVE_TOKEN or game.ply == MAX_PLIES or game.match.is_on:
        return False
    if not (says_so or (dots == 0 and not is_numbered)) or first_fitting_move(parser, &token, &game.board) == NO_MOVE:
        return False
    if says_so:
        return True
    catch_up_earlier_board(parser)
    if first_fitting_move(parser, &token, &game.line.earlier_board) != NO_MOVE:
        return False
    warn(parser, REPAIRED, game.ply + 1, token.text, b"this cannot replace the last move, and was read as the next")
    return True
