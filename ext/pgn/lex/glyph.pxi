# The signs that stand for numeric annotation glyphs.

cdef enum:
    ZUGZWANG_NAG = 22
    DIAGRAM_NAG = 201  # as Scid numbers it
    SIDED = 256  # added to White's number until the side is known

cdef struct Glyph:
    int nag
    char sign[12]

# A glyph's first sign is the one that the `nags` view shows.
GLYPH_SIGNS = (
    (1, "!"), (2, "?"), (3, "!!"), (4, "??"), (5, "!?"), (6, "?!"), (7, "□"), (10, "="), (13, "∞"),
    (14, "⩲"), (14, "+/="), (14, "+="), (15, "⩱"), (15, "=/+"), (15, "=+"), (16, "±"), (16, "+/-"),
    (17, "∓"), (17, "-/+"), (18, "+-"), (19, "-+"), (146, "N"),
    (3, "‼"), (4, "⁇"), (5, "⁉"), (6, "⁈"), (146, "TN"), (13, "~"), (20, "+--"), (21, "--+"),
    (140, "∆"), (140, "Δ"), (140, "△"), (141, "∇"), (142, "⌓"), (142, "≥"), (143, "≤"), (145, "RR"),
    (DIAGRAM_NAG, "D"), (DIAGRAM_NAG, "[D]"), (239, "⇔"), (240, "⇗"), (241, "⊞"), (242, "⟫"), (243, "⟪"), (245, "⊥"),
    (7, "◻"), (7, "☐"), (10, "≈"), (142, ">="), (143, "<="), (239, "⟺"), (239, "↔"), (240, "↗"), (242, "≫"), (243, "≪"),
    # What ChessBase's fonts show as these signs, and so what text copied from it has.
    (7, "™"), (13, "÷"), (14, "²"), (15, "³"), (17, "µ"), (142, "¹"),
)
# The standard has a number for White and the next for Black where the Informator has one sign.
# That is about the side that has just moved; or, for zugzwang, the other.
SIDED_SIGNS = (
    (ZUGZWANG_NAG, "⨀"), (ZUGZWANG_NAG, "⊙"), (ZUGZWANG_NAG, "ʘ"), (26, "○"), (32, "⟳"), (32, "↻"), (36, "↑"),
    (40, "→"), (40, "->"), (44, "=/∞"), (44, "=∞"), (44, "∞/="), (44, "⯹"), (44, "~="), (132, "⇆"), (132, "⇄"),
    (138, "⨁"), (138, "⊕"), (26, "◯"), (36, "|^"), (44, "=/&"), (44, "=/~"), (132, "<=>"),
    (32, "‰"), (36, "ƒ"), (40, "‚"), (44, "©"), (132, "„"),  # ChessBase's fonts again
)

cdef Glyph GLYPHS[192]  # by first byte and then longest first, ending with an empty one
cdef uint8_t FIRST_GLYPHS[256]  # for each byte, the place in GLYPHS from which the signs start with it


cdef int init_glyphs() except -1:
    typed = [*GLYPH_SIGNS, *[(SIDED + nag, sign) for nag, sign in SIDED_SIGNS]]
    signs = {(nag, sign.replace("-", dash).encode()) for nag, sign in typed for dash in "-–—−"}
    signs |= {(nag, sign.encode().replace(b"-", b"\x96")) for nag, sign in typed}
    signs |= {(nag, sign.encode("cp1252")) for nag, sign in typed if len(sign) == 1 and sign.encode("cp1252", "ignore")}
    assert <size_t>len(signs) < sizeof(GLYPHS) // sizeof(Glyph)
    memset(FIRST_GLYPHS, len(signs), sizeof(FIRST_GLYPHS))
    for index, (nag, sign) in enumerate(sorted(signs, key=sign_order, reverse=True)):
        FIRST_GLYPHS[sign[0]] = min(FIRST_GLYPHS[sign[0]], index)
        GLYPHS[index].nag = nag
        snprintf(GLYPHS[index].sign, sizeof(GLYPHS[0].sign), b"%s", <const char*>sign)
    return 0


def sign_order(glyph):
    return glyph[1][0], len(glyph[1])


init_glyphs()


cdef inline int nag_for(int glyph, Color turn) noexcept nogil:
    if glyph < SIDED:
        return glyph
    return glyph - SIDED + (turn if glyph == SIDED + ZUGZWANG_NAG else turn ^ 1)


cdef int read_glyph(Cursor* at, Cursor end) noexcept nogil:
    """Step over $n or a glyph's sign and return its number; -1 if none comes next."""
    cdef const Glyph* glyph = &GLYPHS[FIRST_GLYPHS[peek(at[0], end)]]
    cdef Cursor cursor = at[0]
    cdef int64_t nag
    if accept(&cursor, end, b"$"):
        nag = read_number(&cursor, end, 3)
        if not 0 <= nag <= 255:
            return -1
        at[0] = cursor
        return nag
    while glyph.sign[0] and <uint8_t>glyph.sign[0] == peek(cursor, end):
        if accept(at, end, glyph.sign):
            return glyph.nag
        glyph += 1
    return -1
