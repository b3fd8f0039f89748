# Writing a FEN tag that gives the position from which the game was really played.

cdef enum:
    FEN_TAG_SIZE = POSITION_TEXT_SIZE + 8


cdef uint8_t* write_field(uint8_t* out, Span field) noexcept nogil:
    return write_text(write_span(out, field), b" ")


cdef bint names_rooks_by_file(const Board* start, Span castling) noexcept nogil:
    """Tell whether the field is Shredder-FEN's way of giving just the rights that the board has."""
    cdef size_t index
    for index in range(size_of(castling)):
        if not is_file_letter(lower(castling.start[index])):
            return False
    return start.is_chess960 and 0 < size_of(castling) == <size_t>popcount(start.castling_rooks)


cdef inline bint fen_must_show_chess960(const Board* start) noexcept nogil:
    """Tell whether to write castling rights by file. Few programs know names such as Atomic960, but they know those."""
    return start.variant > CHESS960 and standard_castling_rooks(start) != start.castling_rooks


cdef uint8_t* write_rook_files(uint8_t* out, const Board* start) noexcept nogil:
    cdef Color color
    cdef int file
    for color in range(2):
        for file in range(FILE_H, -1, -1):
            if start.castling_rooks & home_rank(color) & file_squares(file):
                out[0] = (c'a' if color else c'A') + file
                out += 1
    return write_text(out, b" ")


cdef bint follows_double_step(const Board* start, Span field) noexcept nogil:
    """Tell whether the field is the square behind a double step. The standard names it even if no pawn can capture."""
    if size_of(field) != 2 or not is_file_letter(field.start[0]) or field.start[1] != (c'3' if start.turn else c'6'):
        return False
    cdef Square target = square_at(field.start[0] - c'a', field.start[1] - c'1')
    cdef Bitboard pawn_path = bit(target) | bit(target ^ 24)
    return start.pieces[target ^ 8] == piece_of(start.turn ^ 1, PAWN) and not pawn_path & occupied_squares(start)


cdef bint lacks_only_empty_pockets(Span placement, Span used) noexcept nogil:
    return starts_with(used.end - 2, used.end, b"[]") and same_text(placement, span(used.start, used.end - 2))


cdef uint8_t* write_fen_tag(uint8_t* out, const Board* start, Span written) noexcept nogil:
    """Write the FEN, in at most FEN_TAG_SIZE bytes. A field that `written` gives in another valid way is kept.

    So a variant's game from a plain FEN gains no pockets or check counts, which many programs would refuse.
    """
    cdef uint8_t text[POSITION_TEXT_SIZE]
    cdef Span used = span(text, write_fen(text, start))
    cdef bint shows_checks = memchr(written.start, c'+', size_of(written)) != NULL
    cdef Span ours, theirs

    ours, theirs = next_field(&used), next_field(&written)
    out = write_field(out, theirs if lacks_only_empty_pockets(theirs, ours) else ours)
    ours, theirs = next_field(&used), next_field(&written)
    out = write_field(out, ours)
    ours, theirs = next_field(&used), next_field(&written)
    if names_rooks_by_file(start, theirs):
        out = write_field(out, theirs)
    else:
        out = write_rook_files(out, start) if fen_must_show_chess960(start) else write_field(out, ours)
    ours, theirs = next_field(&used), next_field(&written)
    out = write_field(out, theirs if follows_double_step(start, theirs) else ours)
    if rules_of(start).counts_checks and not shows_checks:
        next_field(&used)
    return write_field(out, trimmed(used)) - 1
