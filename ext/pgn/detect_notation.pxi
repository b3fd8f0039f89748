# Which notation a game is in, whether it has drops, and whether it may castle.
# Each is settled for the whole game, never for one move.
#
# The source's language and standard chess are tried first, so they pay nothing.
# Only a game that fails is looked at again.

cdef uint32_t likely_notations(Parser* parser, Span movetext) noexcept nogil:
    """A bit for each that reads more words that English does not than it fails on among the main line's others."""
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef int64_t support[MAX_NOTATIONS]
    cdef uint32_t notations = 0
    cdef Cursor at = movetext.start
    cdef int64_t depth = 0
    cdef Token word, other
    cdef int notation
    memset(support, 0, sizeof(support))
    while at < movetext.end:
        word = next_token(tokenizer, at)
        if ends_game(word):
            break
        at = word.text.end
        depth += (word.kind == OPEN_TOKEN) - (word.kind == CLOSE_TOKEN and depth > 0)
        if word.kind not in (MOVE_TOKEN, UNREADABLE_TOKEN, GLYPH_TOKEN):  # a lone N may start N - K B 3
            continue
        for notation in range(DESCRIPTIVE_NOTATION, NOTATION_COUNT):
            if not scan_move(&other, word.text.start, tokenizer.end, notation):
                support[notation] -= word.kind == MOVE_TOKEN and depth == 0
            elif word.kind != MOVE_TOKEN:
                support[notation] += 1
            elif notation != DESCRIPTIVE_NOTATION and word.san.role == PAWN != other.san.role:
                support[notation] += 1  # P is rare for a pawn, and the Dutch knight
    for notation in range(DESCRIPTIVE_NOTATION, NOTATION_COUNT):
        notations |= <uint32_t>(support[notation] > 0) << notation
    return notations


cdef int64_t merit_of(const Game* game) noexcept nogil:
    """Higher for a reading that gets further, and then for one with fewer bad variations."""
    return <int64_t>game.is_complete << 62 | <int64_t>game.ply << 32 | 0x7FFFFFFF - game.errors


cdef Cursor read_game_as(Parser* parser, Cursor at, RowCounts before, int notation) noexcept nogil:
    forget_item(parser, before)
    parser.tokenizer.notation = notation
    cdef Cursor end = read_game(parser, at, False)
    parser.tokenizer.notation = SAN_NOTATION
    parser.tokenizer.furthest = max(parser.tokenizer.furthest, end)
    return end


cdef Cursor read_foreign_game(Parser* parser, Span text, RowCounts before) noexcept nogil:
    """`text` has just been read as English, with errors or a P. Keep that reading unless another is better."""
    cdef uint32_t candidates = likely_notations(parser, span(parser.game.movetext, text.end))
    # A reading that fails too is better only if English stopped at a word that it does not know.
    cdef bint must_be_whole = not (has_reported(parser, UNREADABLE) or has_reported(parser, TRUNCATED))
    cdef bint yields_a_tie = not parser.game.is_complete and not must_be_whole
    cdef int64_t best_merit = merit_of(&parser.game) - yields_a_tie
    cdef bint was_sound = parser.game.errors == 0
    cdef int best = SAN_NOTATION
    cdef uint64_t best_moves = 0
    cdef uint32_t rivals = 0
    cdef int64_t merit
    cdef int notation
    if not candidates:
        return text.end
    parser.tokenizer.furthest = max(parser.tokenizer.furthest, text.end)
    for notation in range(NOTATION_COUNT):
        if not candidates >> notation & 1:
            continue
        read_game_as(parser, text.start, before, notation)
        # Who writes a pawn's move with no letter does not mean a pawn by P.
        merit = merit_of(&parser.game) + (was_sound and parser.game.has_bare_pawn_move)
        if merit > best_merit and (parser.game.is_complete or not must_be_whole):
            best, best_merit, best_moves, rivals = notation, merit, parser.game.fingerprint, 0
            parser.fitting_notations = 0
        if merit == best_merit and best != SAN_NOTATION:
            parser.fitting_notations |= 1 << notation
            rivals |= <uint32_t>(parser.game.fingerprint != best_moves) << notation
    parser.rival_notations = rivals
    text.end = read_game_as(parser, text.start, before, best)
    parser.rival_notations = 0
    return text.end


cdef Cursor detect_notation(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    cdef Cursor end = read_game(parser, at, False)
    cdef const Game* game = &parser.game
    if likely(game.errors == 0 and not game.has_pawn_letter) or not parser.detects_notation or not game.has_start:
        return end
    return read_foreign_game(parser, span(at, end), before)


cdef void warn_of_other_language(Parser* parser) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    snprintf(
        message, MESSAGE_SIZE, b"the game is not legal in %s, which the first games are in, and was read another way",
        NOTATION_TABLE[parser.habits.language].name,
    )
    warn(parser, REPAIRED, NO_PLY, span(parser.game.movetext, parser.game.movetext), message)


cdef Cursor read_game_in_its_notation(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """The source's language holds, unless the game fails in it and does better in another: files get joined."""
    if likely(parser.habits.language == SAN_NOTATION):
        return detect_notation(parser, at, before)
    cdef Cursor end = read_game_as(parser, at, before, parser.habits.language)
    if parser.game.errors == 0 or not parser.game.has_start:
        return end
    cdef int64_t merit = merit_of(&parser.game)
    cdef bint knows_words = not has_reported(parser, UNREADABLE)
    forget_item(parser, before)
    end = detect_notation(parser, at, before)
    parser.tokenizer.furthest = max(parser.tokenizer.furthest, end)
    if merit_of(&parser.game) <= merit or (knows_words and not parser.game.is_complete):
        return read_game_as(parser, at, before, parser.habits.language)
    if knows_words:
        warn_of_other_language(parser)
    return end


cdef Cursor read_game_with_its_rights(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Doubtful castling rights are real if the game reads better with them."""
    cdef Cursor end = read_game_in_its_notation(parser, at, before)
    if likely(parser.game.errors == 0) or not parser.game.has_doubtful_rights:
        return end
    cdef int64_t merit = merit_of(&parser.game)
    cdef bint trusts_rights
    for trusts_rights in (True, False):
        parser.tokenizer.furthest = max(parser.tokenizer.furthest, end)
        forget_item(parser, before)
        parser.trusts_rights = trusts_rights
        end = read_game_in_its_notation(parser, at, before)
        if merit_of(&parser.game) > merit:
            break
    parser.trusts_rights = False
    return end


cdef Cursor read_game_as_it_seems(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Drops with no Variant tag are crazyhouse, unless one board of bughouse reads further."""
    cdef Cursor end = read_game_with_its_rights(parser, at, before)
    if likely(not parser.game.has_bad_drop) or parser.untagged_variant != SHOWN_VARIANT:
        return end
    if parser.game.match.is_on or size_of(tag_text(parser, VARIANT_TAG)):
        return end
    cdef int64_t best_merit = merit_of(&parser.game)
    cdef int best = SHOWN_VARIANT
    cdef int variant
    for variant in range(CRAZYHOUSE, BUGHOUSE + 1):
        parser.tokenizer.furthest = max(parser.tokenizer.furthest, end)
        forget_item(parser, before)
        parser.untagged_variant = variant
        end = read_game_with_its_rights(parser, at, before)
        if merit_of(&parser.game) > best_merit:
            best, best_merit = variant, merit_of(&parser.game)
    parser.tokenizer.furthest = max(parser.tokenizer.furthest, end)
    forget_item(parser, before)
    parser.untagged_variant = best
    end = read_game_with_its_rights(parser, at, before)
    parser.untagged_variant = SHOWN_VARIANT
    return end
