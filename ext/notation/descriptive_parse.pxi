# Reading a move in English descriptive notation. Nothing here looks at a board.

cdef enum:
    QUEENSIDE = 1
    KINGSIDE = 2

cdef enum:
    ANY_FILE = 0xFF  # sets of files have a bit for each
    MAX_PIECE_LETTERS = 6  # a victim's three letters and, in spaced text, the next mover's

cdef struct DescribedPiece:  # a piece or a pawn, as the text picks it out
    uint8_t role
    uint8_t wing  # QUEENSIDE, KINGSIDE or 0
    uint8_t files
    uint8_t rank  # from the mover's side, or ANY_LINE

cdef struct Descriptive:
    DescribedPiece mover
    DescribedPiece target  # the victim; or, with NO_ROLE, the square that is moved to
    uint8_t promotion
    uint8_t castling  # the wings that may be meant
    Move null_or_drop  # a null move or a drop, which are written as in SAN
    uint8_t signs
    uint8_t runs_into_next  # spacing does not show where the victim's letters end

cdef struct PieceLetters:  # a row of the letters K, Q, R, B, N (or Kt) and P
    int count
    uint8_t roles[MAX_PIECE_LETTERS]
    int gaps[MAX_PIECE_LETTERS]  # the space before each
    Cursor ends[MAX_PIECE_LETTERS]


cdef bint starts_plain_word(Cursor at, Cursor end) noexcept nogil:
    """Tell whether a capital starts a word, as in Resigns. The t of Kt, a capture and the signs start no word."""
    cdef uint8_t second = peek(at + 1, end)
    return c'a' <= second <= c'z' and second not in b"txscmd" and c'a' <= peek(at + 2, end) != c'p'


cdef PieceLetters read_piece_letters(Cursor at, Cursor end) noexcept nogil:
    cdef PieceLetters letters
    cdef Cursor letter
    cdef Role role
    letters.count = 0
    while letters.count < MAX_PIECE_LETTERS:
        letter = skip_space(at, end)
        role = role_from_letter(peek(letter, end))
        if role == NO_ROLE or peek(letter + 1, end) == c'@':  # the next move is a drop
            break
        if letter > at and starts_plain_word(letter, end):
            break
        letters.gaps[letters.count] = letter - at
        at = letter + 1
        if role == KING and lower(peek(at, end)) == c't':
            role = KNIGHT
            at += 1
        letters.roles[letters.count] = role
        letters.ends[letters.count] = at
        letters.count += 1
    return letters


cdef inline int wing_named_for(Role role) noexcept nogil:
    return QUEENSIDE if role == QUEEN else KINGSIDE if role == KING else 0


cdef inline uint8_t starting_files(Role role) noexcept nogil:
    return RULES[<int>STANDARD].start.by_role[role] & 0xFF


cdef uint8_t files_named(const uint8_t* roles, int count) noexcept nogil:
    """Return a bit for each file that letters such as K, B or QN may name; 0 if they name none."""
    if count == 2 and wing_named_for(roles[0]) and not wing_named_for(roles[1]):
        return starting_files(roles[1]) & (0x0F if roles[0] == QUEEN else 0xF0)
    return starting_files(roles[0]) if count == 1 else 0


cdef bint describe_piece(DescribedPiece* piece, const uint8_t* roles, int count) noexcept nogil:
    """Fill in the piece from letters such as N, QN, BP or KBP, and tell whether they name one."""
    if count == 0:
        return False
    piece[0] = DescribedPiece(roles[count - 1], 0, ANY_FILE, ANY_LINE)
    if count > 1 and piece.role == PAWN:
        piece.files = files_named(roles, count - 1)
    elif count > 1:
        piece.wing = wing_named_for(roles[0])
        return files_named(roles, count) != 0
    return piece.files != 0


cdef bint read_file_and_rank(Cursor* at, Cursor end, DescribedPiece* piece) noexcept nogil:
    """Step over a file, a rank or both, if they come next: QB3, 2, K sq."""
    cdef PieceLetters letters = read_piece_letters(at[0], end)
    if letters.count:
        piece.files &= files_named(letters.roles, letters.count)
        at[0] = letters.ends[letters.count - 1]
    cdef Cursor rank = skip_space(at[0], end)
    if accept(&rank, end, b"sq"):
        accept(&rank, end, b".")
        piece.rank = 0
    else:
        piece.rank = read_rank(&rank, end)
    if piece.rank != ANY_LINE:
        at[0] = rank
    return piece.files != 0 and (letters.count or piece.rank != ANY_LINE)


cdef void read_location(Cursor* at, Cursor end, DescribedPiece* piece) noexcept nogil:
    """Step over /2, /QB3 or (K), if it comes next."""
    cdef Cursor cursor = skip_blanks(at[0], end)
    cdef DescribedPiece placed = piece[0]
    cdef bint has_bracket = accept(&cursor, end, b"(")
    if (has_bracket or accept(&cursor, end, b"/")) and read_file_and_rank(&cursor, end, &placed):
        if not has_bracket or accept(&cursor, end, b")"):
            piece[0] = placed
            at[0] = cursor


cdef uint8_t read_dash_or_capture(Cursor* at, Cursor end) noexcept nogil:
    """Step over the sign that follows the mover, and return - or x; 0 if there is none with a letter after it."""
    cdef Cursor cursor = skip_space(at[0], end)
    cdef uint8_t sign = c'-' if accept_dash(&cursor, end) else c'x' if accept_capture_sign(&cursor, end) else 0
    if not sign or not role_from_letter(peek(skip_space(cursor, end), end)):
        return 0
    at[0] = cursor
    return sign


cdef int count_own_letters(
    const PieceLetters* letters, Cursor end, bint names_victim, Descriptive* move
) noexcept nogil:
    """Return how many letters belong to this move and not the next, as in B x Kt Q P x B; -1 if no split fits."""
    cdef DescribedPiece unused = DescribedPiece(NO_ROLE, 0, ANY_FILE, ANY_LINE)
    cdef int best = -1
    cdef int count
    if letters.count == 0:
        return 0
    cdef Cursor after = letters.ends[letters.count - 1]
    read_location(&after, end, &unused)
    if not read_dash_or_capture(&after, end):
        return letters.count
    for count in range(names_victim, letters.count):
        if not letters.gaps[count] or not describe_piece(&unused, letters.roles + count, letters.count - count):
            continue
        if not (describe_piece(&unused, letters.roles, count) if names_victim else is_castling_wing(letters, count)):
            continue
        if best < 0 or letters.gaps[count] >= letters.gaps[best]:
            move.runs_into_next = best >= 0 and letters.gaps[count] == letters.gaps[best]
            best = count
    return best


cdef inline bint is_castling_wing(const PieceLetters* letters, int count) noexcept nogil:
    """Tell whether the letters can follow "Castles": nothing, K, Q, KR or QR."""
    return count == 0 or (wing_named_for(letters.roles[0]) and (count == 1 or count == 2 and letters.roles[1] == ROOK))


cdef Cursor parse_castles(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    cdef PieceLetters letters = read_piece_letters(at, end)
    cdef int count = count_own_letters(&letters, end, False, move)
    if count <= 0 or not is_castling_wing(&letters, count):
        move.castling = QUEENSIDE | KINGSIDE
        return at
    move.castling = wing_named_for(letters.roles[0])
    return letters.ends[count - 1]


cdef Cursor parse_victim(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    cdef PieceLetters letters = read_piece_letters(at, end)
    cdef int count = count_own_letters(&letters, end, True, move)
    if count <= 0 or not describe_piece(&move.target, letters.roles, count):
        return NULL
    at = letters.ends[count - 1]
    # In PxR(Q) the pawn queens; the rook is not on the queen's file.
    cdef Cursor promoted = at
    if move.mover.role == PAWN and move.target.role != PAWN and read_promotion(&promoted, end, DESCRIPTIVE_NOTATION):
        if not is_digit(peek(promoted, end)) and not role_from_letter(peek(promoted, end)):
            return at
    read_location(&at, end, &move.target)
    return at


cdef Cursor parse_descriptive(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    """Read the move that starts at `at`, up to any check sign. Return its end, or NULL."""
    cdef San san
    cdef Cursor stop = parse_san(at, end, &san, DESCRIPTIVE_NOTATION)
    memset(move, 0, sizeof(Descriptive))
    if stop and san.form not in (SAN_MOVE, SAN_BY_FILES):
        move.null_or_drop = null_or_drop_move(san) if san.form in (SAN_NULL, SAN_DROP) else <Move>NO_MOVE
        move.castling = KINGSIDE if san.form == SAN_KINGSIDE else QUEENSIDE if san.form == SAN_QUEENSIDE else 0
        return stop
    if accept(&at, end, b"Castles") or accept(&at, end, b"castles"):
        return parse_castles(at, end, move)

    cdef PieceLetters letters = read_piece_letters(at, end)
    if not describe_piece(&move.mover, letters.roles, letters.count):
        return NULL
    at = letters.ends[letters.count - 1]
    read_location(&at, end, &move.mover)
    cdef uint8_t sign = read_dash_or_capture(&at, end)
    move.target = DescribedPiece(NO_ROLE, 0, ANY_FILE, ANY_LINE)
    if sign == c'x':
        at = parse_victim(at, end, move)
    elif not sign or not read_file_and_rank(&at, end, &move.target) or move.target.rank == ANY_LINE:
        return NULL
    if at and move.mover.role == PAWN and (move.target.role > PAWN or move.target.rank == 7):
        move.promotion = read_promotion(&at, end, DESCRIPTIVE_NOTATION)
    return at
