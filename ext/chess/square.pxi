# Squares, sets of squares, colours and pieces.

ctypedef uint64_t Bitboard  # bit n is square n
ctypedef size_t Square  # a1 is 0, b1 is 1, h8 is 63
ctypedef size_t Color
ctypedef size_t Role
ctypedef size_t Piece  # a role, plus 8 for Black; 0 is an empty square

cdef enum:
    WHITE = 0
    BLACK = 1

cdef enum:
    NO_ROLE = 0
    PAWN = 1
    KNIGHT = 2
    BISHOP = 3
    ROOK = 4
    QUEEN = 5
    KING = 6

cdef enum:
    FILE_A = 0
    FILE_C = 2
    FILE_D = 3
    FILE_E = 4
    FILE_F = 5
    FILE_G = 6
    FILE_H = 7

cdef const Bitboard ALL_SQUARES = <Bitboard>-1
cdef const Bitboard BACK_RANKS = <Bitboard>-0x00FFFFFFFFFFFF01  # Cython cannot write a top bit in a constant
cdef const Bitboard CORNERS = <Bitboard>-0x7EFFFFFFFFFFFF7F
cdef const Bitboard CENTER = 0x0000001818000000
cdef const Bitboard LIGHT_SQUARES = 0x55AA55AA55AA55AA


cdef inline Cursor piece_letters() noexcept nogil:
    """Return FEN's letters, by Piece."""
    return span_of(b" PNBRQK  pnbrqk ").start


cdef inline Square square_at(unsigned int file, unsigned int rank) noexcept nogil:
    return rank * 8 + file


cdef inline unsigned int file_of(Square square) noexcept nogil:
    return square & 7


cdef inline unsigned int rank_of(Square square) noexcept nogil:
    return square >> 3


cdef inline Bitboard file_squares(unsigned int file) noexcept nogil:
    return 0x0101010101010101ULL << file


cdef inline Bitboard rank_squares(unsigned int rank) noexcept nogil:
    return 0xFFULL << (8 * rank)


cdef inline Bitboard home_rank(Color color) noexcept nogil:
    return rank_squares(7 * color)


cdef inline Bitboard wing_of(Square king, bint kingside) noexcept nogil:
    """Return the squares of the king's rank that lie to one side of it."""
    return rank_squares(rank_of(king)) & (-bit(king) << 1 if kingside else bit(king) - 1)


cdef Bitboard flip_ranks(Bitboard squares) noexcept nogil:
    return swap_bytes(squares)


cdef inline bint more_than_one(Bitboard squares) noexcept nogil:
    return squares & (squares - 1) != 0


cdef inline Square pop_square(Bitboard* squares) noexcept nogil:
    cdef Square square = lsb(squares[0])
    squares[0] &= squares[0] - 1
    return square


cdef inline Piece piece_of(Color color, Role role) noexcept nogil:
    return color << 3 | role


cdef inline Role role_of(Piece piece) noexcept nogil:
    return piece & 7


cdef inline Color color_of(Piece piece) noexcept nogil:
    return piece >> 3


cdef inline const char* color_name(Color color) noexcept nogil:
    return <const char*>b"Black" if color else <const char*>b"White"


cdef const char* role_name(Role role) noexcept nogil:
    cdef const char* names[7]
    names[:] = [b"piece", b"pawn", b"knight", b"bishop", b"rook", b"queen", b"king"]
    return names[role]


cdef inline Role role_from_letter(uint8_t letter) noexcept nogil:
    """Return the role that an English capital names, or NO_ROLE."""
    cdef Role role
    for role in range(PAWN, KING + 1):
        if letter == piece_letters()[role]:
            return role
    return NO_ROLE


cdef inline bint is_file_letter(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'a') < 8


cdef inline bint is_rank_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'1') < 8


cdef inline uint8_t* write_square(uint8_t* out, Square square) noexcept nogil:
    out[0] = c'a' + file_of(square)
    out[1] = c'1' + rank_of(square)
    return out + 2
