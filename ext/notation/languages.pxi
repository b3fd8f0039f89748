# The ways of writing moves, and each one's letters for the pieces. A language is a row of NOTATIONS.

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

# King, queen, rook, bishop, knight. After a slash come spellings that are read but not written.
ENGLISH_LETTERS = "K/k Q/q R/r B N/n/Kt"
FIGURINES = "♔/♚ ♕/♛ ♖/♜ ♗/♝ ♘/♞ ♙/♟"
NOTATIONS = {
    "san": ENGLISH_LETTERS,
    "long": ENGLISH_LETTERS,
    "coordinates": ENGLISH_LETTERS,
    "figurine": "♔/K/k ♕/Q/q ♖/R/r ♗/B ♘/N/n/Kt",
    "numeric": ENGLISH_LETTERS,
    "descriptive": "K Q R B N/Kt",
    "de": "K D T L S",
    "fr": "R D T F C",
    "es": "R D T A C",
    "it": "R D T A C",
    "pt": "R D T B C",
    "nl": "K D T L P",
    "ru": "Кр/Кp/Kp/Kр Ф Л С/C К/K",  # Latin letters that look the same are common
    "uk": "Кр/Кp/Kp/Kр Ф Т/T С/C К/K",
    "pl": "K H W G S",
    "cs": "K D V S J",
    "hu": "K V B F H",
    "ro": "R D T N C",
    "fi": "K D T L R",
    "is": "K D H B R",
    "tr": "Ş V K F A",
    "lv": "K D T L Z",
    "lt": "K V B R Ž",
    "bg": "Ц Д Т/T О/O К/K",
    "el": "Ρ Β Π Α Ι",
}

cdef struct Spelling:
    Role role
    bint is_figurine
    char text[8]

cdef struct Notation:
    char name[NAME_SIZE]
    char letters[KING + 1][8]  # what is written, by role
    Spelling spellings[32]  # what is read: the longest first, then an empty one

cdef Notation NOTATION_TABLE[MAX_NOTATIONS]
cdef int NOTATION_COUNT = len(NOTATIONS)
cdef bytes NOTATION_NAMES_OWNER = " ".join(NOTATIONS).encode()
cdef const char* NOTATION_NAMES = NOTATION_NAMES_OWNER


cdef list spellings_in(str letters):
    return [(text, KING - place) for place, piece in enumerate(letters.split()) for text in piece.split("/")]


cdef int init_notation(Notation* notation, str name, str letters) except -1:
    cdef Spelling* spelling = notation.spellings
    cdef bytes encoded = name.encode()
    snprintf(notation.name, sizeof(notation.name), b"%s", <const char*>encoded)
    for text, role in reversed(spellings_in(letters)):
        encoded = text.encode()
        snprintf(notation.letters[<int>role], 8, b"%s", <const char*>encoded)
    # P is a pawn wherever it is not something else.
    roles = dict([("P", PAWN), *spellings_in(FIGURINES), *spellings_in(letters)])
    for text in sorted(roles, key=len, reverse=True):
        encoded = text.encode()
        snprintf(spelling.text, sizeof(spelling.text), b"%s", <const char*>encoded)
        spelling.role = roles[text]
        spelling.is_figurine = text in FIGURINES
        spelling += 1
    return 0


cdef int init_notations() except -1:
    for index, name in enumerate(NOTATIONS):
        init_notation(&NOTATION_TABLE[<int>index], name, NOTATIONS[name])
    return 0


init_notations()


cdef int notation_named(str name) except -1:
    return list(NOTATIONS).index(name)


cdef const Spelling* read_piece(Cursor* at, Cursor end, int notation) noexcept nogil:
    """Step over a piece's letter or figurine; NULL if none comes next."""
    cdef const Spelling* spelling = NOTATION_TABLE[notation].spellings
    cdef uint8_t first = peek(at[0], end)
    while spelling.text[0]:
        if first == <uint8_t>spelling.text[0] and accept(at, end, spelling.text):
            accept(at, end, b"\xef\xb8\x8e")  # chat programs say whether a figurine is text or an emoji
            accept(at, end, b"\xef\xb8\x8f")
            return spelling
        spelling += 1
    return NULL


cdef Role role_of_letter(int notation, const char* letter) noexcept nogil:
    """NO_ROLE if the notation has no such letter."""
    cdef Span text = span_of(letter)
    cdef const Spelling* piece = read_piece(&text.start, text.end, notation)
    return piece.role if piece and not size_of(text) else NO_ROLE


cdef bint notations_clash(int first, int second) noexcept nogil:
    """Whether some letter is one piece in the first, and another in the second."""
    cdef const Spelling* own = NOTATION_TABLE[first].spellings
    while own.text[0]:
        if role_of_letter(second, own.text) not in (NO_ROLE, own.role):
            return True
        own += 1
    return False
