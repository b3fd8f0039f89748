# Reading a move in English descriptive notation. Nothing here looks at a board.

cdef enum:
    QUEENSIDE = 1
    KINGSIDE = 2

cdef enum:
    ANY_FILE = 0xFF  # sets of files have a bit for each
    MAX_ATOMS = 6  # a victim's three letters and, in spaced text, the next mover's

cdef struct Man:  # a piece or a pawn, as the text picks it out
    uint8_t role
    uint8_t wing  # QUEENSIDE, KINGSIDE or 0
    uint8_t files
    uint8_t rank  # from the mover's side, or ANY_LINE

cdef struct Descriptive:
    Man mover
    Man target  # the victim; or, with NO_ROLE, the square that is moved to
    uint8_t promotion
    uint8_t castling  # the wings that may be meant
    Move off_the_board  # a null move or a drop, which are written as in SAN
    uint8_t signs
    uint8_t runs_into_next  # spacing does not show where the victim's letters end

cdef struct Atoms:  # a row of the letters K, Q, R, B, N (or Kt) and P
    int count
    uint8_t roles[MAX_ATOMS]
    int gaps[MAX_ATOMS]  # the space before each
    Cursor ends[MAX_ATOMS]


cdef bint starts_plain_word(Cursor at, Cursor end) noexcept nogil:
    """As in Resigns or Black. The t of Kt, a capture and the signs start no word."""
    cdef uint8_t second = peek(at + 1, end)
    return c'a' <= second <= c'z' and second not in b"txscmd" and c'a' <= peek(at + 2, end) != c'p'


cdef Atoms read_atoms(Cursor at, Cursor end) noexcept nogil:
    cdef Atoms atoms
    cdef Cursor letter
    cdef Role role
    atoms.count = 0
    while atoms.count < MAX_ATOMS:
        letter = skip_space(at, end)
        role = role_from_letter(peek(letter, end))
        if role == NO_ROLE or peek(letter + 1, end) == c'@':  # the next move is a drop
            break
        if letter > at and starts_plain_word(letter, end):
            break
        atoms.gaps[atoms.count] = letter - at
        at = letter + 1
        if role == KING and lower(peek(at, end)) == c't':
            role = KNIGHT
            at += 1
        atoms.roles[atoms.count] = role
        atoms.ends[atoms.count] = at
        atoms.count += 1
    return atoms


cdef inline int wing_named_for(Role role) noexcept nogil:
    return QUEENSIDE if role == QUEEN else KINGSIDE if role == KING else 0


cdef inline uint8_t starting_files(Role role) noexcept nogil:
    return RULES[<int>STANDARD].start.by_role[role] & 0xFF


cdef uint8_t files_named(const uint8_t* roles, int count) noexcept nogil:
    """As in K, B or QN; 0 if the letters name no file."""
    if count == 2 and wing_named_for(roles[0]) and not wing_named_for(roles[1]):
        return starting_files(roles[1]) & (0x0F if roles[0] == QUEEN else 0xF0)
    return starting_files(roles[0]) if count == 1 else 0


cdef bint name_man(Man* man, const uint8_t* roles, int count) noexcept nogil:
    """As in N, QN, BP or KBP."""
    if count == 0:
        return False
    man[0] = Man(roles[count - 1], 0, ANY_FILE, ANY_LINE)
    if count > 1 and man.role == PAWN:
        man.files = files_named(roles, count - 1)
    elif count > 1:
        man.wing = wing_named_for(roles[0])
        return files_named(roles, count) != 0
    return man.files != 0


cdef bint read_place(Cursor* at, Cursor end, Man* man) noexcept nogil:
    """Step over a file, a rank or both, if they come next: QB3, 2, K sq."""
    cdef Atoms atoms = read_atoms(at[0], end)
    if atoms.count:
        man.files &= files_named(atoms.roles, atoms.count)
        at[0] = atoms.ends[atoms.count - 1]
    cdef Cursor rank = skip_space(at[0], end)
    if accept(&rank, end, b"sq"):
        accept(&rank, end, b".")
        man.rank = 0
    else:
        man.rank = read_rank(&rank, end)
    if man.rank != ANY_LINE:
        at[0] = rank
    return man.files != 0 and (atoms.count or man.rank != ANY_LINE)


cdef void read_whereabouts(Cursor* at, Cursor end, Man* man) noexcept nogil:
    """Step over /2, /QB3 or (K), if it comes next."""
    cdef Cursor cursor = skip_blanks(at[0], end)
    cdef Man placed = man[0]
    cdef bint has_bracket = accept(&cursor, end, b"(")
    if (has_bracket or accept(&cursor, end, b"/")) and read_place(&cursor, end, &placed):
        if not has_bracket or accept(&cursor, end, b")"):
            man[0] = placed
            at[0] = cursor


cdef uint8_t read_verb(Cursor* at, Cursor end) noexcept nogil:
    """Step over the sign that follows the mover, and return - or x; 0 if there is none with a letter after it."""
    cdef Cursor cursor = skip_space(at[0], end)
    cdef uint8_t verb = c'-' if accept_dash(&cursor, end) else c'x' if accept_capture_sign(&cursor, end) else 0
    if not verb or not role_from_letter(peek(skip_space(cursor, end), end)):
        return 0
    at[0] = cursor
    return verb


cdef int own_atoms(const Atoms* atoms, Cursor end, bint names_victim, Descriptive* move) noexcept nogil:
    """How many letters belong to this move and not the next, as in B x Kt Q P x B; -1 if no split fits."""
    cdef Man unused = Man(NO_ROLE, 0, ANY_FILE, ANY_LINE)
    cdef int best = -1
    cdef int count
    if atoms.count == 0:
        return 0
    cdef Cursor after = atoms.ends[atoms.count - 1]
    read_whereabouts(&after, end, &unused)
    if not read_verb(&after, end):
        return atoms.count
    for count in range(names_victim, atoms.count):
        if not atoms.gaps[count] or not name_man(&unused, atoms.roles + count, atoms.count - count):
            continue
        if not (name_man(&unused, atoms.roles, count) if names_victim else is_castling_wing(atoms, count)):
            continue
        if best < 0 or atoms.gaps[count] >= atoms.gaps[best]:
            move.runs_into_next = best >= 0 and atoms.gaps[count] == atoms.gaps[best]
            best = count
    return best


cdef inline bint is_castling_wing(const Atoms* atoms, int count) noexcept nogil:
    """Nothing, K, Q, KR or QR."""
    return count == 0 or (wing_named_for(atoms.roles[0]) and (count == 1 or count == 2 and atoms.roles[1] == ROOK))


cdef Cursor parse_castles(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    cdef Atoms atoms = read_atoms(at, end)
    cdef int count = own_atoms(&atoms, end, False, move)
    if count <= 0 or not is_castling_wing(&atoms, count):
        move.castling = QUEENSIDE | KINGSIDE
        return at
    move.castling = wing_named_for(atoms.roles[0])
    return atoms.ends[count - 1]


cdef Cursor parse_victim(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    cdef Atoms atoms = read_atoms(at, end)
    cdef int count = own_atoms(&atoms, end, True, move)
    if count <= 0 or not name_man(&move.target, atoms.roles, count):
        return NULL
    at = atoms.ends[count - 1]
    # In PxR(Q) the pawn queens; the rook is not on the queen's file.
    cdef Cursor promoted = at
    if move.mover.role == PAWN and move.target.role != PAWN and read_promotion(&promoted, end, DESCRIPTIVE_NOTATION):
        if not is_digit(peek(promoted, end)) and not role_from_letter(peek(promoted, end)):
            return at
    read_whereabouts(&at, end, &move.target)
    return at


cdef Cursor parse_descriptive(Cursor at, Cursor end, Descriptive* move) noexcept nogil:
    """Read the move that starts at `at`, up to any check sign. Returns its end, or NULL."""
    cdef San san
    cdef Cursor stop = parse_san(at, end, &san, DESCRIPTIVE_NOTATION)
    memset(move, 0, sizeof(Descriptive))
    if stop and san.form not in (SAN_MOVE, SAN_BY_FILES):
        move.off_the_board = move_off_the_board(san) if san.form in (SAN_NULL, SAN_DROP) else <Move>NO_MOVE
        move.castling = KINGSIDE if san.form == SAN_KINGSIDE else QUEENSIDE if san.form == SAN_QUEENSIDE else 0
        return stop
    if accept(&at, end, b"Castles") or accept(&at, end, b"castles"):
        return parse_castles(at, end, move)

    cdef Atoms atoms = read_atoms(at, end)
    if not name_man(&move.mover, atoms.roles, atoms.count):
        return NULL
    at = atoms.ends[atoms.count - 1]
    read_whereabouts(&at, end, &move.mover)
    cdef uint8_t verb = read_verb(&at, end)
    move.target = Man(NO_ROLE, 0, ANY_FILE, ANY_LINE)
    if verb == c'x':
        at = parse_victim(at, end, move)
    elif not verb or not read_place(&at, end, &move.target) or move.target.rank == ANY_LINE:
        return NULL
    if at and move.mover.role == PAWN and (move.target.role > PAWN or move.target.rank == 7):
        move.promotion = read_promotion(&at, end, DESCRIPTIVE_NOTATION)
    return at
