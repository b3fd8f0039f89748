# The short cut through movetext, where nearly all of the time goes: a run of moves that need no thought,
# their numbers, and one-line comments. It stops at anything else, and `read_movetext` takes that token.

cdef enum:
    NUMBERED_MOVES = 1000

cdef struct NumberText:
    uint64_t word
    uint64_t mask
    size_t size

cdef NumberText NUMBER_TEXTS[NUMBERED_MOVES][2]  # "12." for White and "12..." for Black


cdef void init_number_texts() noexcept nogil:
    cdef char text[16]
    cdef NumberText* entry
    cdef int number, color
    for number in range(NUMBERED_MOVES):
        for color in range(2):
            entry = &NUMBER_TEXTS[number][color]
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


cdef inline Cursor skip_expected_number(const Game* game, Cursor at, uint64_t word) noexcept nogil:
    """Past the right number for the move to come; NULL for any other text."""
    # A "1." after the game's first move may start the next game.
    if unlikely((game.board.fullmoves >= NUMBERED_MOVES) | ((game.board.fullmoves == 1) & (game.ply > 0))):
        return NULL
    cdef const NumberText* number = &NUMBER_TEXTS[game.board.fullmoves][game.board.turn]
    if unlikely(word & number.mask != number.word):
        return NULL
    at += number.size
    return at + 1 if at[0] <= c' ' else at


cdef Move castle(Board* board, int form) noexcept nogil:
    """Play and return the move, if `form` is castling and it is legal."""
    cdef Move move = castling_move(board, form == SAN_KINGSIDE) if form else <Move>NO_MOVE
    return move if move != NO_MOVE and play(board, move) else NO_MOVE


cdef Cursor read_plain_moves(Reader* reader, Cursor at) noexcept nogil:
    """Returns the first token that it leaves."""
    cdef Game* game = &reader.game
    cdef const MemoEntry* entry
    cdef Cursor end = reader.tokenizer.end
    cdef Cursor past
    cdef uint64_t word
    cdef size_t size
    cdef Move move
    if end - at <= 16:
        return at
    end -= 16  # so that a word can be loaded anywhere
    while likely(at < end):
        word = load64(at)
        if word & 0xFF <= c'9':
            past = skip_expected_number(game, at, word) if likely(word & 0xFF > c' ') else at + 1
            if unlikely(past == NULL):
                break
            at = past
        elif word & 0xFF == c'{':
            past = find_special(at + 1, end, c'}', c'{')
            if unlikely(past[0] != c'}'):
                break
            add_comment(reader, span(at, past + 1))
            at = past + 2 if likely(past[1] == c' ') else past + 1
        else:
            size = word_size(at)
            word = first_bytes(word, size & 7)  # a longer word becomes 0, and so finds no move
            entry = memo_entry(reader, word)
            if unlikely(entry.word != word) or unlikely(game.ply == MOST_PLIES):
                break
            move = resolve_plain(&game.board, &entry.move)
            if likely(move != NO_MOVE):
                play_plain(&game.board, origin_of(move), entry.move.target)
            else:
                move = castle(&game.board, entry.move.castling_form)
                if move == NO_MOVE:
                    break
            reader.moves[game.ply] = move
            game.ply += 1
            at += size + 1
    return at
