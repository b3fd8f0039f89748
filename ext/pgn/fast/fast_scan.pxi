# Scanning the usual movetext: moves that are in the SAN cache, their numbers, glyphs and one-line comments.

cdef enum:
    NUMBERED_MOVES = 1000
    MAX_SCAN_PLIES = 128
    MAX_SCAN_NOTES = 2 * MAX_SCAN_PLIES
    SCAN_SLACK = 96  # the most bytes that are loaded from a token's start on

cdef const uint64_t SUFFIX_BYTES = <uint64_t>-0x7FFFFDFE00000000  # a bit for each of ! ) and ?

cdef struct ScannedNote:
    Cursor comment  # NULL for a glyph
    uint32_t size_or_nag
    uint32_t moves_before

cdef struct FastScan:
    size_t size
    size_t room
    size_t note_count
    const FastMove* moves[MAX_SCAN_PLIES]
    Cursor texts[MAX_SCAN_PLIES]
    ScannedNote notes[MAX_SCAN_NOTES]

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


cdef inline bint is_number_of(size_t half_move, uint64_t word) noexcept nogil:
    return half_move < 2 * NUMBERED_MOVES and word & NUMBER_TEXTS[half_move].mask == NUMBER_TEXTS[half_move].word


cdef inline bint is_suffix(uint8_t byte) noexcept nogil:
    """Tell whether a word's last byte is !, ? or ). Such a word is never cached, and to look it up would be slow."""
    return SUFFIX_BYTES >> (byte & 63) & 1


cdef inline bint add_note(FastScan* scan, Cursor comment, size_t size_or_nag) noexcept nogil:
    if unlikely(scan.note_count == MAX_SCAN_NOTES):
        return False
    scan.notes[scan.note_count] = ScannedNote(comment, size_or_nag, scan.size)
    scan.note_count += 1
    return True


cdef inline Cursor scan_lone_move(CachedMove* san_cache, Cursor at, FastScan* scan) noexcept nogil:
    """Add a move, which may have !, ?! or a closing bracket joined to it. Return its end, or NULL."""
    cdef uint64_t word = load64(at)
    cdef uint64_t ends = bytes_below(word, c'!' + 1) | bytes_equal(word, c'?') | bytes_equal(word, c')')
    cdef size_t size = lsb(ends) >> 3 if ends else 0
    cdef const CachedMove* entry = san_cache_entry(san_cache, first_bytes(word, size))
    cdef Cursor suffix = at + size
    cdef int count = (suffix[0] in b"!?") + (suffix[0] in b"!?" and suffix[1] in b"!?")
    if entry.word != first_bytes(word, size) or not is_after_move(suffix[count]):
        return NULL
    if scan.size == scan.room or scan.note_count == MAX_SCAN_NOTES:
        return NULL
    scan.moves[scan.size], scan.texts[scan.size] = &entry.move, at
    scan.size += 1
    if count:
        add_note(scan, NULL, 1 + (suffix[0] == c'?') + (0 if count < 2 else 2 if suffix[0] == suffix[1] else 4))
    return suffix + count


cdef Cursor scan_numeric_glyph(Cursor at, FastScan* scan) noexcept nogil:
    """Add a glyph such as $14. Return its end, or NULL."""
    cdef int nag = read_glyph(&at, at + 8) if at[0] == c'$' else -1
    return at if nag >= 0 and is_after_move(at[0]) and add_note(scan, NULL, nag) else <Cursor>NULL


cdef Cursor scan_one_line_comment(Cursor start, Cursor end, FastScan* scan) noexcept nogil:
    """Add a comment that closes on its line and holds no other brace. Return its end, or NULL."""
    cdef Cursor at = start + 1
    while at < end and at - start < MAX_GAME_BYTES:
        at += lsb(braces_of_64(at) | bit(63))
        if at[0] == c'}':
            return at + 1 if add_note(scan, start, at + 1 - start) else <Cursor>NULL
        if at[0] < c' ' or at[0] == c'{':
            break
        at += 1
    return NULL


cdef Cursor scan_bare_moves(
    CachedMove* san_cache, Cursor at, Cursor end, FastScan* scan, const NumberText* number
) noexcept nogil:
    """Add a number and two moves at a time, as in 12. Nf3 d5. One load then shows where all three end."""
    cdef size_t index = scan.size
    cdef size_t room = scan.room
    cdef const CachedMove* white
    cdef const CachedMove* black
    cdef uint64_t spaces, white_word, black_word
    cdef size_t first, white_size, both_size
    while likely(at < end and index + 2 <= room and load64(at) & number.mask == number.word):
        spaces = spaces_of_32(at) | ALL_SQUARES << 32
        first = number.size + (spaces >> number.size & 1)
        spaces >>= first
        white_size, both_size = lsb(spaces), lsb(spaces & spaces - 1)
        if unlikely(is_suffix(at[first + both_size - 1])):
            break
        white_word = first_bytes(load64(at + first), white_size)
        black_word = first_bytes(load64(at + first + white_size + 1), both_size - white_size - 1)
        white, black = san_cache_entry(san_cache, white_word), san_cache_entry(san_cache, black_word)
        if unlikely(white.word != white_word or black.word != black_word):
            break
        scan.moves[index], scan.texts[index] = &white.move, at + first
        scan.moves[index + 1], scan.texts[index + 1] = &black.move, at + first + white_size + 1
        at += first + both_size + 1
        index += 2
        number += 2
    scan.size = index
    return at


cdef Cursor scan_commented_moves(
    CachedMove* san_cache, Cursor at, Cursor end, FastScan* scan, const NumberText* number
) noexcept nogil:
    """Add a move and its comment at a time, as in 12... d5 { [%clk 0:03:00] }.

    One mask shows both braces, so the next turn of the loop need not wait for the move to be read.
    """
    cdef size_t index = scan.size
    cdef size_t room = min(scan.room, index + MAX_SCAN_NOTES - scan.note_count)
    cdef ScannedNote* note = &scan.notes[scan.note_count]
    cdef const CachedMove* entry
    cdef Cursor move, comment, close
    cdef uint64_t braces, word
    cdef size_t size
    while likely(at < end and index < room):
        braces = braces_of_64(at)
        comment, close = at + lsb(braces | bit(63)), at + lsb(braces & braces - 1 | bit(63))
        if unlikely(comment[0] != c'{' or close[0] != c'}'):
            break
        move = at
        if load64(at) & number.mask == number.word:
            move += number.size + 1
            if unlikely(move[-1] != c' '):
                break
        size = comment - 1 - move
        if unlikely(size - 1 >= 7 or comment[-1] != c' ' or is_suffix(comment[-2])):
            break
        word = first_bytes(load64(move), size)
        entry = san_cache_entry(san_cache, word)
        if unlikely(entry.word != word):
            break
        scan.moves[index], scan.texts[index] = &entry.move, move
        index += 1
        note[0] = ScannedNote(comment, close + 1 - comment, index)
        note += 1
        number += 1
        at = close + 2
        if unlikely(close[1] > c' '):
            at -= 1
            break
    scan.size, scan.note_count = index, note - &scan.notes[0]
    return at


cdef Cursor fast_scan(Parser* parser, Cursor at, Cursor end, FastScan* scan) noexcept nogil:
    """Fill `scan`, and return the first token that is left. SCAN_SLACK bytes must follow `end`."""
    cdef CachedMove* san_cache = san_cache_of(parser)
    cdef size_t first_half_move = half_move_of(&parser.game.board)
    cdef size_t half_move
    cdef Cursor past
    scan.size = scan.note_count = 0
    scan.room = min(<size_t>MAX_SCAN_PLIES, <size_t>(MAX_PLIES - parser.game.ply))
    cdef bint is_numbered = first_half_move + scan.room < 2 * NUMBERED_MOVES
    while likely(at < end):
        half_move = first_half_move + scan.size
        if at[0] <= c' ':
            past = at + 1
        elif at[0] == c'{':
            past = scan_one_line_comment(at, end, scan)
        elif at[0] > c'9':
            past = scan_lone_move(san_cache, at, scan)
        elif not is_number_of(half_move, load64(at)):
            past = scan_numeric_glyph(at, scan)
        elif unlikely(half_move < 4) and parser.game.ply + scan.size and at[2] != c'.':
            break  # a "1." after the game's first move may start the next game
        else:
            past = at
            if is_numbered and half_move >= 4 and not parser.game.depth:
                past = scan_commented_moves(san_cache, at, end, scan, &NUMBER_TEXTS[half_move])
            if is_numbered and past == at and not half_move & 1:
                past = scan_bare_moves(san_cache, at, end, scan, &NUMBER_TEXTS[half_move])
            if past == at:
                past += NUMBER_TEXTS[half_move].size
                past = NULL if unlikely(past[0] == c'.') else past  # more dots may name the other side
        if past == NULL:
            break
        at = past + (past[0] == c' ')
    return at
