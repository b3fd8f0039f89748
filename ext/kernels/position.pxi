# One position, given as a FEN and the name of its variant.

VARIANTS = tuple([RULES[variant].name.decode() for variant in range(VARIANT_COUNT)])


def canonical_variant(str name):
    cdef bytes text = name.encode(errors="replace")
    cdef int variant = variant_named(span(text, <Cursor>text + len(text)))
    return None if variant == UNKNOWN_VARIANT else VARIANTS[variant]


cdef class Position:
    cdef Board board
    cdef readonly bint is_loose

    def __cinit__(self, str fen, str variant=None):
        cdef bytes text = fen.encode(errors="replace")
        cdef Span whole = span(text, <Cursor>text + len(text))
        cdef FenReading reading = parse_fen(&self.board, whole, VARIANTS.index(variant) if variant else SHOWN_VARIANT)
        cdef Quote shown
        if reading.fault:
            raise ValueError(f"bad FEN '{quote(&shown, whole).decode()}': {reading.fault.decode()}")
        cdef const Rules* rules = rules_of(&self.board)
        self.is_loose = rules.has_pockets and not reading.has_pockets or rules.counts_checks and not reading.has_checks

    @property
    def variant(self):
        return VARIANTS[self.board.variant]

    @property
    def key(self):
        return <int64_t>(loose_key(&self.board) if self.is_loose else search_key(&self.board))

    def perft(self, int depth):
        cdef uint64_t leaves
        if not 1 <= depth <= 32:
            raise ValueError("the depth must be from 1 to 32")
        with nogil:
            leaves = count_leaves(&self.board, depth)
        return leaves
