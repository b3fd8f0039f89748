# The signs that stand for numeric annotation glyphs.

cdef struct Glyph:
    uint8_t nag
    char sign[7]

# A glyph's first sign is the one that the `nags` view shows.
GLYPH_SIGNS = (
    (1, "!"), (2, "?"), (3, "!!"), (4, "??"), (5, "!?"), (6, "?!"), (7, "□"), (10, "="), (13, "∞"),
    (14, "⩲"), (14, "+/="), (14, "+="), (15, "⩱"), (15, "=/+"), (15, "=+"), (16, "±"), (16, "+/-"),
    (17, "∓"), (17, "-/+"), (18, "+-"), (19, "-+"), (146, "N"),
    (3, "‼"), (4, "⁇"), (5, "⁉"), (6, "⁈"),
)

cdef Glyph GLYPHS[64]  # longest sign first, ending with an empty one


cdef int init_glyphs() except -1:
    signs = {(nag, sign.replace("-", dash).encode()) for nag, sign in GLYPH_SIGNS for dash in "-–—−"}
    signs |= {(nag, sign.encode().replace(b"-", b"\x96")) for nag, sign in GLYPH_SIGNS} | {(16, b"\xb1")}
    assert <size_t>len(signs) < sizeof(GLYPHS) // sizeof(Glyph)
    for index, (nag, sign) in enumerate(sorted(signs, key=sign_size, reverse=True)):
        GLYPHS[index].nag = nag
        snprintf(GLYPHS[index].sign, sizeof(GLYPHS[0].sign), b"%s", <const char*>sign)
    return 0


def sign_size(glyph):
    return len(glyph[1])


init_glyphs()


cdef int read_glyph(Cursor* at, Cursor end) noexcept nogil:
    """Step over $n or a glyph's sign and return its number; -1 if none comes next."""
    cdef const Glyph* glyph = GLYPHS
    cdef Cursor cursor = at[0]
    cdef int64_t nag
    if accept(&cursor, end, b"$"):
        nag = read_number(&cursor, end, 3)
        if not 0 <= nag <= 255:
            return -1
        at[0] = cursor
        return nag
    while glyph.sign[0]:
        if peek(cursor, end) == <uint8_t>glyph.sign[0] and accept(at, end, glyph.sign):
            return glyph.nag
        glyph += 1
    return -1
