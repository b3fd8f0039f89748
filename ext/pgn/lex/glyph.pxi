# Parsing numeric annotation glyphs (NAGs) and the signs that stand for them.

cdef enum:
    ZUGZWANG_NAG = 22
    DIAGRAM_NAG = 201  # as Scid numbers it
    SIDED = 256  # added to White's number until the side is known

cdef Phrases GLYPHS
cdef Span SHOWN_GLYPHS[2 * SIDED]  # by number: the sign that the `nags` view and the page show, or NULL


cdef void init_glyphs() noexcept nogil:
    # A glyph's first sign is the one that is shown. The odd last ones, such as ² and µ, are the characters that
    # ChessBase's fonts draw as these signs, and so what text copied from it has.
    define_glyph(1, "!")
    define_glyph(2, "?")
    define_glyph(3, utf8("!! ‼\0"))
    define_glyph(4, utf8("?? ⁇\0"))
    define_glyph(5, utf8("!? ⁉\0"))
    define_glyph(6, utf8("?! ⁈\0"))
    define_glyph(7, utf8("□ ◻ ☐ ™\0"))
    define_glyph(10, utf8("= ≈\0"))
    define_glyph(13, utf8("∞ ~ ÷\0"))
    define_glyph(14, utf8("⩲ +/= += ²\0"))
    define_glyph(15, utf8("⩱ =/+ =+ ³\0"))
    define_glyph(16, utf8("± +/-\0"))
    define_glyph(17, utf8("∓ -/+ µ\0"))
    define_glyph(18, "+-")
    define_glyph(19, "-+")
    define_glyph(20, "+--")
    define_glyph(21, "--+")
    define_glyph(140, utf8("∆ Δ △\0"))
    define_glyph(141, utf8("∇\0"))
    define_glyph(142, utf8("⌓ ≥ >= ¹\0"))
    define_glyph(143, utf8("≤ <=\0"))
    define_glyph(145, "RR")
    define_glyph(146, "N TN")
    define_glyph(DIAGRAM_NAG, "D [D]")
    define_glyph(239, utf8("⇔ ⟺ ↔\0"))
    define_glyph(240, utf8("⇗ ↗\0"))
    define_glyph(241, utf8("⊞\0"))
    define_glyph(242, utf8("⟫ ≫\0"))
    define_glyph(243, utf8("⟪ ≪\0"))
    define_glyph(245, utf8("⊥\0"))
    # The standard has a number for White and the next for Black where the Informator has one sign.
    # That is about the side that has just moved; or, for zugzwang, the other.
    define_glyph(SIDED + ZUGZWANG_NAG, utf8("⨀ ⊙ ʘ\0"))
    define_glyph(SIDED + 26, utf8("○ ◯\0"))
    define_glyph(SIDED + 32, utf8("⟳ ↻ ‰\0"))
    define_glyph(SIDED + 36, utf8("↑ |^ ƒ\0"))
    define_glyph(SIDED + 40, utf8("→ -> ‚\0"))
    define_glyph(SIDED + 44, utf8("=/∞ =∞ ∞/= ⯹ ~= =/& =/~ ©\0"))
    define_glyph(SIDED + 132, utf8("⇆ ⇄ <=> „\0"))
    define_glyph(SIDED + 138, utf8("⨁ ⊕\0"))


cdef void define_glyph(int nag, const char* signs) noexcept nogil:
    """Add each sign as it is given, with word processors' dashes, and in Windows-1252."""
    cdef Span rest = span_of(signs)
    cdef Span sign, dashes
    while size_of(rest):
        sign = take_until(&rest, c' ')
        if SHOWN_GLYPHS[nag].start == NULL:
            SHOWN_GLYPHS[nag] = sign
        dashes = span_of(b"- \xe2\x80\x93 \xe2\x80\x94 \xe2\x88\x92 \x96")  # en and em dashes, a minus, and 1252's
        while size_of(dashes):
            add_glyph_with_dash(nag, sign, take_until(&dashes, c' '))
        add_legacy_glyph(nag, sign)


cdef void add_glyph_with_dash(int nag, Span sign, Span dash) noexcept nogil:
    cdef uint8_t text[32]
    cdef uint8_t* end = text
    while size_of(sign):
        end = write_span(end, dash if sign.start[0] == c'-' else span(sign.start, sign.start + 1))
        sign.start += 1
    add_phrase(&GLYPHS, nag, span(text, end))


cdef void add_legacy_glyph(int nag, Span sign) noexcept nogil:
    """Add the sign's byte in Windows-1252, if it is one character that has one."""
    cdef uint8_t decoded[UTF8_GROWTH]
    cdef uint8_t byte = 0x80
    while byte and sign.start[0] >= 0x80:
        if same_text(sign, span(decoded, write_utf8(decoded, span(&byte, &byte + 1)))):
            add_phrase(&GLYPHS, nag, span(&byte, &byte + 1))
        byte += 1


cdef inline int nag_for(int glyph, Color turn) noexcept nogil:
    """Return a glyph's number, choosing White's or Black's for a sign that serves both."""
    if glyph < SIDED:
        return glyph
    return glyph - SIDED + (turn if glyph == SIDED + ZUGZWANG_NAG else turn ^ 1)


cdef int read_glyph(Cursor* at, Cursor end) noexcept nogil:
    """Step over $n or a glyph's sign and return its number; -1 if none comes next."""
    cdef Cursor cursor = at[0]
    cdef int64_t nag
    if accept(&cursor, end, b"$"):
        nag = read_number(&cursor, end, 3)
        if not 0 <= nag <= 255:
            return -1
        at[0] = cursor
        return nag
    return read_phrase(at, end, &GLYPHS)
