# The short cut through movetext, where nearly all of the time goes: a run of moves that need no thought,
# their numbers, and one-line comments. It stops at anything else, and `read_movetext` takes that token.
#
# A stretch of text is scanned first and played after. In two tight loops the waits for the memo overlap.

cdef enum:
    NUMBERED_MOVES = 1000
    STRETCH_PLIES = 128

cdef struct Scanned:
    const PlainMove* move
    Cursor text
    Span comment  # NULL if none follows
    int nag

cdef struct Stretch:
    size_t size
    bint has_notes
    Scanned moves[STRETCH_PLIES]

cdef struct NumberText:
    uint64_t word
    uint64_t mask
    size_t size

cdef NumberText NUMBER_TEXTS[2 * NUMBERED_MOVES]  # "12." for White and "12..." for Black


cdef void init_number_texts() noexcept nogil:
    cdef char text[16]
    cdef NumberText* entry
    cdef int number, color
    for number in range(NUMBERED_MOVES):
        for color in range(2):
            entry = &NUMBER_TEXTS[2 * number + color]
            memset(text, 0, sizeof(text))
            entry.size = snprintf(text, sizeof(text), b"%d%.*s", number, 1 + 2 * color, b"...")
            entry.word = load64(text)
            entry.mask = first_bytes(ALL_SQUARES, entry.size)


init_number_texts()


cdef inline MemoEntry* memo_entry(Reader* reader, uint64_t word) noexcept nogil:
    return &reader.memo[word * 0x9E3779B97F4A7C15ULL >> (64 - MEMO_BITS)]


cdef void remember_move(Reader* reader, const Token* move) noexcept nogil:
    cdef Span text = move.text
    if reader.tokenizer.notation >= DESCRIPTIVE_NOTATION:
        return
    if not size_of(text) < 8 <= <size_t>(reader.tokenizer.end - text.start) or text.end[0] > c' ':
        return
    cdef uint64_t word = first_bytes(load64(text.start), size_of(text))
    cdef MemoEntry* entry = memo_entry(reader, word)
    entry.word = word
    entry.move = plain_move_for(move.san)


cdef Move castle(Board* board, int form) noexcept nogil:
    """Play and return the move, if `form` is castling and it is legal."""
    cdef Move move = castling_move(board, form == SAN_KINGSIDE) if form else <Move>NO_MOVE
    return move if move != NO_MOVE and play(board, move) else NO_MOVE


cdef int take_suffix(uint64_t* word, size_t size) noexcept nogil:
    """Take the !, ?! or the like off the end of a move's text, and return its glyph; 0 if there is none."""
    if not 3 <= size <= 7:
        return 0
    cdef uint8_t last = word[0] >> 8 * (size - 1)
    cdef uint8_t before = word[0] >> 8 * (size - 2)
    cdef bint is_double = before in b"!?"
    if last not in b"!?":
        return 0
    word[0] = first_bytes(word[0], size - 1 - is_double)
    return 1 + (before == c'?' if is_double else last == c'?') + (0 if not is_double else 2 if before == last else 4)


cdef Cursor scan_plain(Reader* reader, Cursor at, Cursor end, Stretch* stretch) noexcept nogil:
    """Fill the stretch, and return the first token that it leaves. A word can be loaded anywhere before `end`."""
    cdef Game* game = &reader.game
    cdef size_t half_move = 2 * game.board.fullmoves + game.board.turn  # of the move to come
    cdef size_t room = min(<size_t>STRETCH_PLIES, <size_t>(MOST_PLIES - game.ply))
    cdef const NumberText* number
    cdef const MemoEntry* entry
    cdef Scanned* scanned = stretch.moves
    cdef Scanned* full = scanned + room
    cdef uint64_t word
    cdef size_t size
    cdef Cursor past
    # A "1." after the game's first move may start the next game.
    cdef size_t first_numbered = 4 if game.ply else 2
    stretch.has_notes = False
    while likely(at < end):
        word = load64(at)
        if word & 0xFF <= c'9':
            if unlikely(word & 0xFF <= c' '):
                at += 1
                continue
            if unlikely(half_move - first_numbered >= 2 * NUMBERED_MOVES - 4):
                break
            number = &NUMBER_TEXTS[half_move]
            if unlikely(word & number.mask != number.word):
                break
            at += number.size
            at += at[0] <= c' '
        elif word & 0xFF == c'{':
            past = find_special(at + 1, end, c'}', c'{')
            while unlikely(past[0] >= 0x80) and past < end:
                past = find_special(past + 1, end, c'}', c'{')
            if unlikely(past[0] != c'}' or scanned == stretch.moves or scanned[-1].comment.start != NULL):
                break
            scanned[-1].comment = span(at, past + 1)
            stretch.has_notes = True
            at = past + 2 if likely(past[1] == c' ') else past + 1
        else:
            size = word_size(at)
            word = first_bytes(word, size & 7)  # a longer word becomes 0, and so finds no move
            entry = memo_entry(reader, word)
            if unlikely(scanned == full):
                break
            scanned.nag = 0
            if unlikely(entry.word != word):
                scanned.nag = take_suffix(&word, size)
                entry = memo_entry(reader, word)
                if not scanned.nag or entry.word != word:
                    break
                stretch.has_notes = True
            scanned.text = at
            scanned.move = &entry.move
            scanned.comment.start = NULL
            scanned += 1
            half_move += 1
            first_numbered = 4
            at += size + 1
    stretch.size = scanned - stretch.moves
    return at


cdef size_t play_stretch(Board* board, const Stretch* stretch, Move* moves) noexcept nogil:
    """Returns how many of its moves were plain and legal."""
    cdef const PlainMove* plain
    cdef size_t index
    cdef Move move
    for index in range(stretch.size):
        plain = stretch.moves[index].move
        move = resolve_plain(board, plain)
        if likely(move != NO_MOVE):
            play_plain(board, origin_of(move), plain.target)
        else:
            move = castle(board, plain.castling_form)
            if move == NO_MOVE:
                return index
        moves[index] = move
    return stretch.size


cdef void add_stretch_notes(Reader* reader, const Stretch* stretch, size_t played) noexcept nogil:
    """The game's ply and turn are wound back to each move, since a note is placed by them."""
    cdef Game* game = &reader.game
    cdef size_t index
    game.ply -= played
    game.board.turn ^= played & 1
    for index in range(played):
        game.ply += 1
        game.board.turn ^= 1
        if unlikely(stretch.moves[index].nag):
            add_glyph(reader, stretch.moves[index].nag)
        if stretch.moves[index].comment.start:
            add_comment(reader, stretch.moves[index].comment)


cdef Cursor read_plain_moves(Reader* reader, Cursor at) noexcept nogil:
    """Returns the first token that it leaves."""
    cdef Game* game = &reader.game
    cdef Stretch stretch
    cdef size_t played = STRETCH_PLIES
    while played == STRETCH_PLIES and reader.tokenizer.end - at > 16:
        at = scan_plain(reader, at, reader.tokenizer.end - 16, &stretch)
        played = play_stretch(&game.board, &stretch, &reader.moves[game.ply])
        game.ply += played
        if stretch.has_notes and reader.keeps_games:
            add_stretch_notes(reader, &stretch, played)
        if played < stretch.size:
            return stretch.moves[played].text
    return at
