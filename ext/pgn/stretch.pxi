# Scanning movetext that needs no thought: moves in the memo, their numbers, glyphs and one-line comments.

cdef enum:
    NUMBERED_MOVES = 1000
    STRETCH_PLIES = 128
    STRETCH_NOTES = 2 * STRETCH_PLIES
    STRETCH_SLACK = 48  # the most bytes that are loaded from a token's start on

cdef const uint64_t MARKS = <uint64_t>-0x7FFFFDFE00000000  # a bit for each of ! ) and ?

cdef struct ScannedNote:
    Span comment
    uint32_t moves_before
    int nag  # -1 for a comment

cdef struct Stretch:
    size_t size
    size_t note_count
    const PlainMove* moves[STRETCH_PLIES]
    Cursor texts[STRETCH_PLIES]
    ScannedNote notes[STRETCH_NOTES]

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


cdef inline size_t half_move_of(const Board* board) noexcept nogil:
    return 2 * <size_t>board.fullmoves + board.turn


cdef inline bint is_number_of(size_t half_move, uint64_t word) noexcept nogil:
    return half_move < 2 * NUMBERED_MOVES and word & NUMBER_TEXTS[half_move].mask == NUMBER_TEXTS[half_move].word


cdef Cursor scan_marked_move(Reader* reader, Cursor at, Stretch* stretch, size_t index) noexcept nogil:
    """Add a move that has !, ?! or the like joined to it, or a closing bracket. Returns its end, or NULL."""
    cdef uint64_t word = load64(at)
    cdef uint64_t marks = bytes_equal(word, c'!') | bytes_equal(word, c'?') | bytes_below(word, c' ' + 1)
    marks |= bytes_equal(word, c')')
    cdef size_t size = lsb(marks) >> 3 if marks else 0
    cdef const MemoEntry* entry = memo_entry(reader, first_bytes(word, size))
    cdef Cursor suffix = at + size
    cdef int count = (suffix[0] in b"!?") + (suffix[0] in b"!?" and suffix[1] in b"!?")
    if size == 0 or entry.word != first_bytes(word, size) or not is_after_move(suffix[count]):
        return NULL
    if stretch.note_count == STRETCH_NOTES:
        return NULL
    stretch.moves[index], stretch.texts[index] = &entry.move, at
    cdef int nag = 1 + (suffix[0] == c'?') + (0 if count < 2 else 2 if suffix[0] == suffix[1] else 4)
    stretch.notes[stretch.note_count] = ScannedNote(span(NULL, NULL), index + 1, nag)
    stretch.note_count += count > 0
    return suffix + count


cdef Cursor scan_numeric_glyph(Cursor at, Stretch* stretch, size_t index) noexcept nogil:
    """Add a glyph such as $14. Returns its end, or NULL."""
    cdef int nag = read_glyph(&at, at + 8) if at[0] == c'$' and stretch.note_count < STRETCH_NOTES else -1
    if nag < 0 or not is_after_move(at[0]):
        return NULL
    stretch.notes[stretch.note_count] = ScannedNote(span(NULL, NULL), index, nag)
    stretch.note_count += 1
    return at


cdef inline Cursor plain_comment_end(Cursor at, Cursor end) noexcept nogil:
    """NULL unless the comment closes on its line, and holds no other brace."""
    at = find_special(at + 1, end, c'}', c'{')
    while unlikely(at[0] != c'}'):
        if at[0] < 0x80 or at >= end:
            return NULL
        at = find_special(at + 1, end, c'}', c'{')
    return at + 1


cdef inline Cursor scan_bare_moves(
    Reader* reader, Cursor at, Cursor end, Stretch* stretch, size_t* size, size_t room, const NumberText* number
) noexcept nogil:
    """Add a number and two moves at a time, as in 12. Nf3 d5. One load then shows where all three end."""
    cdef size_t index = size[0]
    cdef const MemoEntry* white
    cdef const MemoEntry* black
    cdef uint64_t spaces, white_word, black_word
    cdef size_t first, white_size, both_size
    while likely(at < end and index + 2 <= room and load64(at) & number.mask == number.word):
        spaces = spaces_of_32(at) | ALL_SQUARES << 32
        first = number.size + (spaces >> number.size & 1)
        spaces >>= first
        white_size, both_size = lsb(spaces), lsb(spaces & spaces - 1)
        white_word = first_bytes_or_all(load64(at + first), white_size)
        black_word = first_bytes_or_all(load64(at + first + white_size + 1), both_size - white_size - 1)
        white, black = memo_entry(reader, white_word), memo_entry(reader, black_word)
        if unlikely(white.word != white_word or black.word != black_word):
            break
        stretch.moves[index], stretch.texts[index] = &white.move, at + first
        stretch.moves[index + 1], stretch.texts[index + 1] = &black.move, at + first + white_size + 1
        at += first + both_size + 1
        index += 2
        number += 2
    size[0] = index
    return at


cdef Cursor scan_stretch(Reader* reader, Cursor at, Cursor end, Stretch* stretch) noexcept nogil:
    """Fill the stretch, and return the first token that it leaves. STRETCH_SLACK bytes must follow `end`."""
    cdef size_t half_move = half_move_of(&reader.game.board)  # of the stretch's first move
    cdef size_t room = min(<size_t>STRETCH_PLIES, <size_t>(MOST_PLIES - reader.game.ply))
    # A "1." after the game's first move may start the next game.
    cdef bint is_first_numbered = reader.game.ply == 0 or half_move >= 4
    cdef bint keeps_comments = reader.keeps_games
    cdef bint may_be_bare = half_move + room < 2 * NUMBERED_MOVES and not reader.game.depth
    cdef const MemoEntry* entry
    cdef size_t index = 0
    cdef size_t size
    cdef uint64_t word
    cdef Cursor past
    stretch.note_count = 0
    while likely(at < end):
        word = load64(at)
        if word & 0xFF <= c'9':
            if unlikely(word & 0xFF <= c' '):
                at += 1
                continue
            if unlikely(not is_number_of(half_move + index, word)):
                past = scan_numeric_glyph(at, stretch, index)
            elif unlikely(half_move + index < 4) and (index or not is_first_numbered):
                break
            else:
                past = at
                if may_be_bare and not (half_move + index) & 1:
                    past = scan_bare_moves(reader, at, end, stretch, &index, room, &NUMBER_TEXTS[half_move + index])
                if past == at:
                    past += NUMBER_TEXTS[half_move + index].size
                    past += past[0] <= c' '
        elif word & 0xFF == c'{':
            past = plain_comment_end(at, end)
            if unlikely(past == NULL or stretch.note_count == STRETCH_NOTES):
                break
            if keeps_comments:
                stretch.notes[stretch.note_count] = ScannedNote(span(at, past), index, -1)
                stretch.note_count += 1
            may_be_bare = False
            past = past + 1 if likely(past[0] == c' ') else past
        elif unlikely(index == room):
            break
        else:
            size = word_size(at)
            # Asking the memo about a marked move would wait on a slot that is in no cache.
            if unlikely(MARKS >> (at[size - 1] & 63) & 1):
                past = scan_marked_move(reader, at, stretch, index)
                index += past != NULL
            else:
                word = first_bytes_or_all(word, size)
                entry = memo_entry(reader, word)
                if unlikely(entry.word != word):
                    break
                stretch.moves[index], stretch.texts[index] = &entry.move, at
                index += 1
                past = at + size + 1
        if unlikely(past == NULL):
            break
        at = past
    stretch.size = index
    return at
