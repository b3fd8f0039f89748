# Which notation a game is in, and whether it has drops. Each is settled for the whole game, never for one move.
#
# English and standard chess are tried first, so they pay nothing. Only a game that fails is looked at again.

cdef struct Survey:  # sets of notations, a bit for each
    uint32_t hinted  # reads a word that English does not
    uint32_t ruled_out  # cannot read a main-line word that English can


cdef Survey survey_words(Reader* reader, Span movetext) noexcept nogil:
    cdef Tokenizer* tokenizer = &reader.tokenizer
    cdef Survey survey = Survey(0, 0)
    cdef Cursor at = movetext.start
    cdef int64_t depth = 0
    cdef Token word, other
    cdef int notation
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
                survey.ruled_out |= (word.kind == MOVE_TOKEN and depth == 0) << notation
            elif word.kind != MOVE_TOKEN:
                survey.hinted |= 1 << notation
            elif notation != DESCRIPTIVE_NOTATION and word.san.role == PAWN != other.san.role:
                survey.hinted |= 1 << notation  # P is rare for a pawn, and the Dutch knight
    return survey


cdef int64_t merit_of(const Game* game) noexcept nogil:
    """Higher for a reading that gets further, and then for one with fewer bad variations."""
    return <int64_t>game.is_complete << 62 | <int64_t>game.ply << 32 | 0x7FFFFFFF - game.errors


cdef Cursor read_game_as(Reader* reader, Cursor at, RowCounts before, int notation) noexcept nogil:
    forget_item(reader, before)
    reader.tokenizer.notation = notation
    cdef Cursor end = read_game(reader, at, False)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
    return end


cdef Cursor read_foreign_game(Reader* reader, Span text, RowCounts before) noexcept nogil:
    """`text` has just been read as English, with errors. Keep that reading unless another is better."""
    cdef Survey survey = survey_words(reader, span(reader.game.movetext, text.end))
    cdef uint32_t candidates = survey.hinted & ~survey.ruled_out
    # A reading that fails too is better only if English stopped at a word that it does not know.
    cdef bint must_be_whole = not (has_reported(reader, UNREADABLE) or has_reported(reader, TRUNCATED))
    cdef int64_t best_merit = merit_of(&reader.game) - (not must_be_whole and not reader.game.is_complete)
    cdef int best = SAN_NOTATION
    cdef uint64_t best_moves = 0
    cdef uint32_t rivals = 0
    cdef int notation
    if not candidates:
        return text.end
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, text.end)
    for notation in range(NOTATION_COUNT):
        if not candidates >> notation & 1:
            continue
        read_game_as(reader, text.start, before, notation)
        if merit_of(&reader.game) > best_merit and (reader.game.is_complete or not must_be_whole):
            best, best_merit, best_moves, rivals = notation, merit_of(&reader.game), reader.game.fingerprint, 0
        elif merit_of(&reader.game) == best_merit and best != SAN_NOTATION and reader.game.fingerprint != best_moves:
            rivals |= 1 << notation
    reader.rival_notations = rivals
    text.end = read_game_as(reader, text.start, before, best)
    reader.rival_notations = 0
    reader.tokenizer.notation = SAN_NOTATION
    return text.end


cdef Cursor read_game_in_its_notation(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    cdef Cursor end = read_game(reader, at, False)
    if likely(reader.game.errors == 0) or not reader.detects_notation or not reader.game.has_start:
        return end
    return read_foreign_game(reader, span(at, end), before)


cdef Cursor read_game_as_it_seems(Reader* reader, Cursor at, RowCounts before) noexcept nogil:
    """Drops with no Variant tag are crazyhouse, unless one board of bughouse reads further."""
    cdef Cursor end = read_game_in_its_notation(reader, at, before)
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
        end = read_game_in_its_notation(reader, at, before)
        if merit_of(&reader.game) > best_merit:
            best, best_merit = variant, merit_of(&reader.game)
    reader.tokenizer.furthest = max(reader.tokenizer.furthest, end)
    forget_item(reader, before)
    reader.untagged_variant = best
    end = read_game_in_its_notation(reader, at, before)
    reader.untagged_variant = SHOWN_VARIANT
    return end
