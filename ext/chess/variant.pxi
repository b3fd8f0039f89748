# The games whose rules the board knows, and how a Variant tag spells them.

cdef enum:
    # These numbers are stored in packed moves.
    STANDARD = 0
    CHESS960 = 1
    VARIANT_COUNT = 2

cdef const char* VARIANT_NAMES[VARIANT_COUNT]
VARIANT_NAMES[:] = [b"standard", b"chess960"]

# Lower case, letters and digits only, each followed by a space.
cdef const char* VARIANT_SPELLINGS[VARIANT_COUNT]
VARIANT_SPELLINGS[:] = [
    b"standard normal chess classical fromposition ",
    b"chess960 960 fischerandom fischerrandom fischerrandomchess frc freestyle wildfr ",
]


cdef bint is_spelt_as(Span name, Span spelling) noexcept nogil:
    cdef Cursor at = name.start
    while at < name.end:
        if is_letter(at[0]) or is_digit(at[0]) or at[0] >= 0x80:
            if lower(at[0]) != peek(spelling.start, spelling.end):
                return False
            spelling.start += 1
        at += 1
    return spelling.start == spelling.end


cdef int variant_named(Span name) noexcept nogil:
    """The variant that a tag's value names, or -1."""
    cdef int variant
    cdef Cursor at
    cdef Span spelling
    for variant in range(VARIANT_COUNT):
        at = spelling.start = <Cursor>VARIANT_SPELLINGS[variant]
        while at[0]:
            if at[0] == c' ':
                spelling.end = at
                if is_spelt_as(name, spelling):
                    return variant
                spelling.start = at + 1
            at += 1
    return -1
