# The ways of writing moves, and each one's letters for the pieces. A language is a line of `init_notations`.

cdef enum:
    # The first five are read alike, and differ only when written.
    SAN_NOTATION
    LONG_NOTATION
    COORDINATE_NOTATION
    FIGURINE_NOTATION
    NUMERIC_NOTATION
    DESCRIPTIVE_NOTATION

cdef enum:
    MAX_NOTATIONS = 32
    NAME_SIZE = 16

cdef struct Notation:
    const char* name
    char letters[KING + 1][8]  # what is written, by role
    Phrases spellings  # what is read; each means a role

cdef Notation NOTATION_TABLE[MAX_NOTATIONS]
cdef int NOTATION_COUNT
cdef const char* FIGURINES  # and the pawn's letter, which every notation reads
cdef char NOTATION_NAMES[MAX_NOTATIONS * NAME_SIZE]  # each followed by a space


cdef void init_notations() noexcept nogil:
    global FIGURINES
    FIGURINES = utf8("♔/♚ ♕/♛ ♖/♜ ♗/♝ ♘/♞ ♙/♟/P\0")
    # King, queen, rook, bishop, knight. After a slash come spellings that are read but not written.
    cdef const char* english = "K/k Q/q R/r B N/n/Kt"
    define_notation("san", english)
    define_notation("long", english)
    define_notation("coordinates", english)
    define_notation("figurine", utf8("♔/K/k ♕/Q/q ♖/R/r ♗/B ♘/N/n/Kt\0"))
    define_notation("numeric", english)
    define_notation("descriptive", "K Q R B N/Kt")
    define_notation("de", "K D T L S")
    define_notation("fr", "R D T F C")
    define_notation("es", "R D T A C")
    define_notation("it", "R D T A C")
    define_notation("pt", "R D T B C")
    define_notation("nl", "K D T L P")
    define_notation("ru", utf8("Кр/Кp/Kp/Kр Ф Л С/C К/K\0"))  # Latin letters that look the same are common
    define_notation("uk", utf8("Кр/Кp/Kp/Kр Ф Т/T С/C К/K\0"))
    define_notation("pl", "K H W G S")
    define_notation("cs", "K D V S J")
    define_notation("hu", "K V B F H")
    define_notation("ro", "R D T N C")
    define_notation("fi", "K D T L R")
    define_notation("is", "K D H B R")
    define_notation("tr", utf8("Ş V K F A\0"))
    define_notation("lv", "K D T L Z")
    define_notation("lt", utf8("K V B R Ž\0"))
    define_notation("bg", utf8("Ц Д Т/T О/O К/K\0"))
    define_notation("el", utf8("Ρ Β Π Α Ι\0"))


cdef void define_notation(const char* name, const char* letters) noexcept nogil:
    global NOTATION_COUNT
    cdef Notation* notation = &NOTATION_TABLE[NOTATION_COUNT]
    cdef Span pieces = span_of(letters)
    cdef Span spellings
    cdef int role
    if NOTATION_COUNT == MAX_NOTATIONS or strlen(name) >= NAME_SIZE:
        abort()  # the table is fixed, so this shows as soon as the core is loaded
    NOTATION_COUNT += 1
    notation.name = name
    write_text(write_text(<uint8_t*>span_of(NOTATION_NAMES).end, name), b" ")
    for role in range(KING, PAWN, -1):
        spellings = take_until(&pieces, c' ')
        write_span(<uint8_t*>notation.letters[role], take_until(&spellings, c'/'))
    add_spellings(notation, FIGURINES)
    add_spellings(notation, letters)  # last, since P is a pawn only where it is nothing else


cdef void add_spellings(Notation* notation, const char* letters) noexcept nogil:
    cdef Span pieces = span_of(letters)
    cdef Span spellings
    cdef int role
    for role in range(KING, NO_ROLE, -1):
        spellings = take_until(&pieces, c' ')
        while size_of(spellings):
            add_phrase(&notation.spellings, role, take_until(&spellings, c'/'))


cdef Role read_piece(Cursor* at, Cursor end, int notation) noexcept nogil:
    """Step over a piece's letter or figurine and return its role; NO_ROLE if none comes next."""
    cdef int role = read_phrase(at, end, &NOTATION_TABLE[notation].spellings)
    if role < 0:
        return NO_ROLE
    accept(at, end, b"\xef\xb8\x8e")  # chat programs say whether a figurine is text or an emoji
    accept(at, end, b"\xef\xb8\x8f")
    return role


cdef Role role_of_letter(int notation, const char* letter) noexcept nogil:
    """Return the role that a letter has in the notation, or NO_ROLE."""
    cdef Span text = span_of(letter)
    cdef Role role = read_piece(&text.start, text.end, notation)
    return <Role>NO_ROLE if size_of(text) else role


cdef bint notations_clash(int first, int second) noexcept nogil:
    """Tell whether some letter is one piece in the first, and another in the second."""
    cdef const Phrase* own = NOTATION_TABLE[first].spellings.each
    while own.text[0]:
        if role_of_letter(second, own.text) not in (NO_ROLE, own.meaning):
            return True
        own += 1
    return False
