# Which notation a game is in, whether it has drops, and whether it may castle.
# Each is settled for the whole game, never for one move.
#
# The source's language and standard chess are tried first, so they pay nothing.
# Only a game that fails is looked at again.

cdef uint32_t likely_notations(Reader* reader, Span movetext) noexcept nogil:
    """A bit for each that reads more words that English does not than it fails on among the main line's others."""
    cdef Tokenizer* tokenizer = &reader.tokenizer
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


cdef Cursor read_game_as(Reader* reader, Cursor at, RowCounts before, int notation) noexcept nogil:
    forget_item(reader, before)
    reader.tokenizer.notation = notation
    cdef Cursor end = read_game(reader, at, False)
    reader.tokenizer.notation = SAN_NOTATION
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
    return end


cdef Cursor read_foreign_game(Reader* reader, Span text, RowCounts before) noexcept nogil:
    """`text` has just been read as English, with errors or a P. Keep that reading unless another is better."""
    cdef uint32_t candidates = likely_notations(reader, span(reader.game.movetext, text.end))
    # A reading that fails too is better only if English stopped at a word that it does not know.
    cdef bint must_be_whole = not (has_reported(reader, UNREADABLE) or has_reported(reader, TRUNCATED))
    cdef bint yields_a_tie = not reader.game.is_complete and not must_be_whole
    cdef int64_t best_merit = merit_of(&reader.game) - yields_a_tie
    cdef bint was_sound = reader.game.errors == 0
    cdef int best = SAN_NOTATION
    cdef uint64_t best_moves = 0
    cdef uint32_t rivals = 0
    cdef int64_t merit
    cdef int notation
    if not candidates:
        return text.end
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, text.end)
    for notation in range(NOTATION_COUNT):
        if not candidates >> notation & 1:
            continue
        read_game_as(reader, text.start, before, notation)
        # Who writes a pawn's move with no letter does not mean a pawn by P.
        merit = merit_of(&reader.game) + (was_sound and reader.game.has_bare_pawn_move)
        if merit > best_merit and (reader.game.is_complete or not must_be_whole):
            best, best_merit, best_moves, rivals = notation, merit, reader.game.fingerprint, 0
            reader.fitting_notations = 0
        if merit == best_merit and best != SAN_NOTATION:
            reader.fitting_notations |= 1 << notation
            rivals |= <uint32_t>(reader.game.fingerprint != best_moves) << notation
    reader.rival_notations = rivals
    text.end = read_game_as(reader, text.start, before, best)
    reader.rival_notations = 0
    return text.end


cdef Cursor detect_notation(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    cdef Cursor end = read_game(reader, at, False)
    cdef const Game* game = &reader.game
    if likely(game.errors == 0 and not game.has_pawn_letter) or not reader.detects_notation or not game.has_start:
        return end
    return read_foreign_game(reader, span(at, end), before)


cdef void warn_of_other_language(Reader* reader) noexcept nogil:
    cdef char message[MESSAGE_SIZE]
    snprintf(
        message, MESSAGE_SIZE, b"the game is not legal in %s, which the first games are in, and was read another way",
        NOTATION_TABLE[reader.habits.language].name,
    )
    warn(reader, REPAIRED, NO_PLY, span(reader.game.movetext, reader.game.movetext), message)


cdef Cursor read_game_in_its_notation(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    """The source's language holds, unless the game fails in it and does better in another: files get joined."""
    if likely(reader.habits.language == SAN_NOTATION):
        return detect_notation(reader, at, before)
    cdef Cursor end = read_game_as(reader, at, before, reader.habits.language)
    if reader.game.errors == 0 or not reader.game.has_start:
        return end
    cdef int64_t merit = merit_of(&reader.game)
    cdef bint knows_words = not has_reported(reader, UNREADABLE)
    forget_item(reader, before)
    end = detect_notation(reader, at, before)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
    if merit_of(&reader.game) <= merit or (knows_words and not reader.game.is_complete):
        return read_game_as(reader, at, before, reader.habits.language)
    if knows_words:
        warn_of_other_language(reader)
    return end


cdef Cursor read_game_with_its_rights(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    """Doubtful castling rights are real if the game reads better with them."""
    cdef Cursor end = read_game_in_its_notation(reader, at, before)
    if likely(reader.game.errors == 0) or not reader.game.has_doubtful_rights:
        return end
    cdef int64_t merit = merit_of(&reader.game)
    cdef bint trusts_rights
    for trusts_rights in (True, False):
        reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
        forget_item(reader, before)
        reader.trusts_rights = trusts_rights
        end = read_game_in_its_notation(reader, at, before)
        if merit_of(&reader.game) > merit:
            break
    reader.trusts_rights = False
    return end


cdef Cursor read_game_as_it_seems(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    """Drops with no Variant tag are crazyhouse, unless one board of bughouse reads further."""
    cdef Cursor end = read_game_with_its_rights(reader, at, before)
    if likely(not reader.game.has_bad_drop) or reader.untagged_variant != SHOWN_VARIANT:
        return end
    if reader.game.match.is_on or size_of(tag_text(reader, VARIANT_TAG)):
        return end
    cdef int64_t best_merit = merit_of(&reader.game)
    cdef int best = SHOWN_VARIANT
    cdef int variant
    for variant in range(CRAZYHOUSE, BUGHOUSE + 1):
        reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
        forget_item(reader, before)
        reader.untagged_variant = variant
        end = read_game_with_its_rights(reader, at, before)
        if merit_of(&reader.game) > best_merit:
            best, best_merit = variant, merit_of(&reader.game)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
    forget_item(reader, before)
    reader.untagged_variant = best
    end = read_game_with_its_rights(reader, at, before)
    reader.untagged_variant = SHOWN_VARIANT
    return end
