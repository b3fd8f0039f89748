# The last position of a game that a table names.

cdef enum:
    OPENING_SLOT_BITS = 18
    MAX_OPENINGS = 1 << (OPENING_SLOT_BITS - 1)


cdef class OpeningTable:
    cdef uint64_t keys[MAX_OPENINGS]
    cdef uint32_t slots[1 << OPENING_SLOT_BITS]  # an open hash table: one more than the row
    cdef int fewest_men

    def __cinit__(self, fens):
        cdef size_t row, slot
        if len(fens) > MAX_OPENINGS:
            raise ValueError(f"a table may name at most {<int>MAX_OPENINGS:,} positions")
        self.fewest_men = 65
        for row in range(len(fens)):
            position = Position(fens[row])
            self.keys[row] = search_key(&(<Position>position).board)
            self.fewest_men = min(self.fewest_men, popcount(occupied_squares(&(<Position>position).board)))
            slot = self.slot_of(self.keys[row])
            self.slots[slot] = self.slots[slot] or row + 1

    cdef inline size_t slot_of(self, uint64_t key) noexcept nogil:
        cdef size_t slot = key >> (64 - OPENING_SLOT_BITS)
        while self.slots[slot] and self.keys[self.slots[slot] - 1] != key:
            slot = (slot + 1) % (1 << OPENING_SLOT_BITS)
        return slot

    cdef int64_t deepest_in(self, PackedGame* game) noexcept nogil:
        """The ply above the row; NOT_FOUND; or DAMAGED."""
        cdef int64_t found = NOT_FOUND
        cdef int64_t row
        cdef size_t ply
        for ply in range(game.plies + 1 if is_orthodox(&game.board) else 0):
            if ply and not play(&game.board, next_move(game)):
                return DAMAGED
            if popcount(occupied_squares(&game.board)) < self.fewest_men:
                break
            row = self.slots[self.slot_of(search_key(&game.board))]
            if row:
                found = <int64_t>ply << 32 | row - 1
        return found

    def row_of(self, Position position not None):
        cdef Position each
        cdef int64_t row
        for each in position.completions:
            row = self.slots[self.slot_of(search_key(&each.board))]
            if row:
                return row - 1
        return None

    def deepest(self, BorrowedStrings packed_moves not None):
        cdef const Strings* games = &packed_moves.view
        cdef int64_t found = NOT_FOUND
        cdef Column column
        cdef PackedGame game
        cdef size_t row
        declare_number(&column, b"", 8)
        try:
            with nogil:
                for row in range(games.rows):
                    found = NOT_FOUND
                    if is_present(games, row):
                        found = self.deepest_in(&game) if unpack(&game, string_at(games, row)) else <int64_t>DAMAGED
                    if found == DAMAGED:
                        raise ValueError(BAD_MOVES.decode())
                    put_optional(&column, found, found != NOT_FOUND)
            return export_column(&column)
        finally:
            release(&column)
