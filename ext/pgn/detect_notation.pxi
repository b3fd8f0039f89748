# Detecting a game's notation, whether it has drops, and whether its castling rights are real.
# Each is decided for the whole game, never for one move.
#
# The source's language and standard chess are tried first, so they pay nothing.
# Only a game that fails is looked at again.

cdef uint32_t likely_notations(Parser* parser, Span movetext) noexcept nogil:
    """Return a bit for each notation that is worth trying.

    A notation gains a point for each word that it reads and English cannot, and loses one for each English move of
    the main line that it cannot read. It is worth trying if it ends above zero.
    """
    cdef Tokenizer* tokenizer = &parser.tokenizer
    cdef int64_t support[MAX_NOTATIONS]
    cdef uint32_t notations = 0
    cdef Cursor at = movetext.start
    cdef int64_t depth = 0
    cdef int words = 0
    cdef Token word, other
    cdef int notation
    memset(support, 0, sizeof(support))
    while at < movetext.end and words < MAX_WEIGHED_WORDS:
        word = next_token(tokenizer, at)
        if ends_game(word):
            break
        at = word.text.end
        depth += (word.kind == OPEN_TOKEN) - (word.kind == CLOSE_TOKEN and depth > 0)
        if word.kind not in (MOVE_TOKEN, UNREADABLE_TOKEN, GLYPH_TOKEN):  # a lone N may start N - K B 3
            continue
        words += 1
        for notation in range(DESCRIPTIVE_NOTATION, NOTATION_COUNT):
            if not scan_move(&other, word.text.start, tokenizer.end, notation):
                support[notation] -= word.kind == MOVE_TOKEN and depth == 0
            elif word.kind != MOVE_TOKEN:
                support[notation] += 1
            elif notation != DESCRIPTIVE_NOTATION and word.san.role == PAWN != other.san.role:
                support[notation] += 1  # in English a pawn is seldom written P, but in Dutch P is the knight
    for notation in range(DESCRIPTIVE_NOTATION, NOTATION_COUNT):
        notations |= <uint32_t>(support[notation] > 0) << notation
    return notations


cdef int64_t quality_of(const Parser* parser) noexcept nogil:
    """Rank the last parse of a game or match: higher if it gets further, and then if it has fewer bad variations."""
    return <int64_t>parser.game.is_complete << 62 | parser.item_plies << 32 | 0x7FFFFFFF - parser.game.errors


cdef Cursor read_game_as(Parser* parser, Cursor at, RowCounts before, int notation) noexcept nogil:
    """Parse the game again, in this notation, and return its end."""
    discard_item(parser, before)
    parser.tokenizer.notation = notation
    cdef Cursor end = read_game(parser, at, False)
    parser.tokenizer.notation = SAN_NOTATION
    note_looked_at(&parser.tokenizer, end)
    return end


cdef Cursor read_foreign_game(Parser* parser, Span text, RowCounts before) noexcept nogil:
    """Parse `text` in the notation that fits it best. Its parse as English was in doubt."""
    cdef uint32_t candidates = likely_notations(parser, span(parser.game.movetext, text.end))
    # If English knew every word, another notation must parse the whole game to win. If not, it also wins a tie.
    cdef bint must_be_whole = not (has_reported(parser, UNREADABLE) or has_reported(parser, TRUNCATED))
    cdef bint english_loses_ties = not parser.game.is_complete and not must_be_whole
    cdef int64_t best_quality = quality_of(parser) - english_loses_ties
    cdef bint had_no_errors = parser.game.errors == 0
    cdef int best = SAN_NOTATION
    cdef uint64_t best_moves = 0
    cdef uint32_t rivals = 0
    cdef int64_t quality
    cdef int notation
    if not candidates:
        return text.end
    note_looked_at(&parser.tokenizer, text.end)
    parser.compares_notations = True
    for notation in range(NOTATION_COUNT):
        if not candidates >> notation & 1:
            continue
        read_game_as(parser, text.start, before, notation)
        # If some pawn moves have no letter, then P is not a pawn.
        quality = quality_of(parser) + (had_no_errors and parser.game.has_bare_pawn_move)
        if quality > best_quality and (parser.game.is_complete or not must_be_whole):
            best, best_quality, best_moves, rivals = notation, quality, parser.game.fingerprint, 0
            parser.fitting_notations = 0
        if quality == best_quality and best != SAN_NOTATION:
            parser.fitting_notations |= 1 << notation
            rivals |= <uint32_t>(parser.game.fingerprint != best_moves) << notation
    parser.rival_notations = rivals
    text.end = read_game_as(parser, text.start, before, best)
    parser.rival_notations, parser.compares_notations = 0, False
    return text.end


cdef Cursor detect_notation(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Parse the game as English, and return its end. If it has errors or a move with P, try other notations."""
    cdef Cursor end = read_game(parser, at, False)
    cdef const Game* game = &parser.game
    if likely(game.errors == 0 and not game.has_pawn_letter) or not parser.detects_notation or not game.has_start:
        return end
    return read_foreign_game(parser, span(at, end), before)


cdef Cursor detect_language(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Parse the game in the source's language. If that fails, try the others: a file may join several sources."""
    if likely(parser.conventions.language == SAN_NOTATION):
        return detect_notation(parser, at, before)
    cdef Cursor end = read_game_as(parser, at, before, parser.conventions.language)
    if parser.game.errors == 0 or not parser.game.has_start:
        return end
    cdef int64_t quality = quality_of(parser)
    cdef bint knows_words = not has_reported(parser, UNREADABLE)
    discard_item(parser, before)
    end = detect_notation(parser, at, before)
    note_looked_at(&parser.tokenizer, end)
    if quality_of(parser) <= quality or (knows_words and not parser.game.is_complete):
        return read_game_as(parser, at, before, parser.conventions.language)
    if knows_words:
        warn(
            parser, REPAIRED, NO_PLY, span(parser.game.movetext, parser.game.movetext),
            b"the game is not legal in %s, which the first games are in, and was read another way",
            NOTATION_TABLE[parser.conventions.language].name,
        )
    return end


cdef Cursor detect_castling_rights(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Parse the game without the castling rights that its tags leave in doubt, or with them if it then gets further."""
    cdef Cursor end = detect_language(parser, at, before)
    if likely(parser.game.errors == 0) or not parser.game.has_suspect_rights:
        return end
    cdef int64_t quality = quality_of(parser)
    cdef bint trusts_rights
    for trusts_rights in (True, False):
        note_looked_at(&parser.tokenizer, end)
        discard_item(parser, before)
        parser.trusts_rights = trusts_rights
        end = detect_language(parser, at, before)
        if quality_of(parser) > quality:
            break
    parser.trusts_rights = False
    return end


cdef Cursor detect_and_read_game(Parser* parser, Cursor at, RowCounts before) noexcept nogil:
    """Parse the game with every kind of detection, and return its end.

    Drops with no Variant tag mean crazyhouse, unless the game gets further as one board of bughouse.
    """
    cdef Cursor end = detect_castling_rights(parser, at, before)
    if likely(not parser.game.has_bad_drop) or parser.untagged_variant != SHOWN_VARIANT:
        return end
    if parser.game.match.is_on or size_of(tag_text(parser, VARIANT_TAG)):
        return end
    cdef int64_t best_quality = quality_of(parser)
    cdef int best = SHOWN_VARIANT
    cdef int variant
    for variant in range(CRAZYHOUSE, BUGHOUSE + 1):
        note_looked_at(&parser.tokenizer, end)
        discard_item(parser, before)
        parser.untagged_variant = variant
        end = detect_castling_rights(parser, at, before)
        if quality_of(parser) > best_quality:
            best, best_quality = variant, quality_of(parser)
    note_looked_at(&parser.tokenizer, end)
    discard_item(parser, before)
    parser.untagged_variant = best
    end = detect_castling_rights(parser, at, before)
    parser.untagged_variant = SHOWN_VARIANT
    return end
