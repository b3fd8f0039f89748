# SQL functions that make one value from one row. NULL in gives NULL out.

cdef struct Call:
    Column result
    Span text
    int64_t number
    Reader* reader  # for movetext

# Puts one value and returns NULL, or returns what is wrong with the text.
ctypedef const char* (*RowFunction)(Call* call) noexcept nogil


cdef const char* UNKNOWN_RULES = b"the variant's rules are not known"


cdef const char* parse_argument(Board* board, const Call* call) noexcept nogil:
    """The text is a FEN, and the number its variant."""
    if call.number != ANY_VARIANT and not 0 <= call.number < VARIANT_COUNT:
        return UNKNOWN_RULES
    return parse_fen(board, call.text, call.number).fault


cdef const char* call_variant_number(Call* call) noexcept nogil:
    put_number(&call.result, variant_named(call.text) if size_of(call.text) else <int>ANY_VARIANT)
    return NULL


cdef const char* call_position_key(Call* call) noexcept nogil:
    cdef Board board
    cdef const char* fault = parse_argument(&board, call)
    if fault == NULL:
        put_number(&call.result, polyglot_key(&board))
    return fault


cdef const char* call_epd(Call* call) noexcept nogil:
    cdef Board board
    cdef uint8_t epd[POSITION_TEXT_SIZE]
    cdef const char* fault = parse_argument(&board, call)
    if fault == NULL:
        put_bytes(&call.result, span(epd, write_epd(epd, &board)))
    return fault


cdef const char* call_material(Call* call) noexcept nogil:
    cdef Board board
    cdef uint8_t material[POSITION_TEXT_SIZE]
    cdef const char* fault = parse_argument(&board, call)
    if fault == NULL:
        put_bytes(&call.result, span(material, write_material(material, &board)))
    return fault


cdef const char* call_square_number(Call* call) noexcept nogil:
    cdef Cursor at = call.text.start
    if size_of(call.text) != 2 or not is_file_letter(lower(at[0])) or not is_rank_digit(at[1]):
        return b"a square is a file and a rank, as in e4"
    put_number(&call.result, square_at(lower(at[0]) - c'a', at[1] - c'1'))
    return NULL


cdef const char* call_piece_at(Call* call) noexcept nogil:
    cdef Board board
    cdef const char* fault = parse_fen(&board, call.text, ANY_VARIANT).fault
    cdef Cursor letter = <Cursor>PIECE_LETTERS + board.pieces[call.number & 63]
    if letter[0] == c' ':
        put_null(&call.result)
    else:
        put_bytes(&call.result, span(letter, letter + 1))
    return fault


cdef const char* call_legal_moves(Call* call) noexcept nogil:
    """In UCI, with a space after each."""
    cdef Board board
    cdef Move moves[MAX_MOVES]
    cdef const char* fault = parse_argument(&board, call)
    cdef int count = 0 if fault else legal_moves(&board, moves, MAX_MOVES)
    cdef uint8_t* out = begin_text(&call.result, count * (UCI_SIZE + 1))
    cdef int index
    if out:
        for index in range(count):
            out = write_text(write_uci(out, moves[index], board.is_chess960), b" ")
        end_text(&call.result, out)
    return fault


cdef const char* call_fen_before(Call* call) noexcept nogil:
    """The text is a move's UCI, a space and the FEN after it. The number is its details."""
    cdef Board board
    cdef Cursor space = <Cursor>memchr(call.text.start, c' ', size_of(call.text))
    if space == NULL or space - call.text.start < 4:
        return b"the stored move is damaged"
    cdef const char* fault = parse_fen(&board, span(space + 1, call.text.end), STANDARD).fault
    if fault:
        return fault
    if not take_back(&board, move_with_details(call.text.start, call.number), call.number):
        return b"the stored move does not lead to it"
    put_fen(&call.result, &board)
    return NULL


cdef const char* call_fen_at(Call* call) noexcept nogil:
    cdef PackedGame game
    if not unpack(&game, call.text):
        return BAD_MOVES
    if not 0 <= call.number <= <int64_t>game.plies:
        put_null(&call.result)
        return NULL
    for _ in range(<size_t>call.number):
        if not play(&game.board, next_move(&game)):
            return BAD_MOVES
    put_fen(&call.result, &game.board)
    return NULL


cdef const char* call_last_fen(Call* call) noexcept nogil:
    cdef PackedGame game
    call.number = game.plies if unpack(&game, call.text) else 0
    return call_fen_at(call)


cdef const char* call_movetext(Call* call) noexcept nogil:
    cdef PackedGame game
    cdef size_t index
    cdef Move move
    if not unpack(&game, call.text):
        return BAD_MOVES
    cdef uint8_t* out = begin_text(&call.result, game.plies * (SAN_SIZE + 16))
    if out == NULL:
        return NULL
    for index in range(game.plies):
        move = next_move(&game)
        if not is_legal(&game.board, move):
            return BAD_MOVES
        if game.board.turn == WHITE:
            out = write_text(write_number(out, game.board.fullmoves), b". ")
        elif index == 0:
            out = write_text(write_number(out, game.board.fullmoves), b"... ")
        out = write_text(play_and_write_san(out, &game.board, move), b" ")
    end_text(&call.result, out - (game.plies > 0))
    return NULL


cdef const char* first_error(Reader* reader) noexcept nogil:
    cdef ProblemColumns* problems = &reader.rows.problems
    cdef const int64_t* starts = <const int64_t*>problems.message.values
    cdef size_t row
    for row in range(min(problems.severity.rows, problems.message.rows)):
        if problems.severity.values[row] and reserve_text(&problems.message, starts[row + 1] + 1):
            problems.message.text[starts[row + 1]] = 0
            return <const char*>problems.message.text + starts[row]
    return NULL


cdef const char* call_pack(Call* call) noexcept nogil:
    """The text is movetext, and the number its variant."""
    cdef Reader* reader = call.reader
    cdef Tokenizer* tokenizer = &reader.tokenizer
    keep_table_rows(reader.rows.tables[PROBLEMS_TABLE], 0)
    tokenizer.start = tokenizer.furthest = reader.place.at = call.text.start
    tokenizer.end = call.text.end
    tokenizer.braceless_from = tokenizer.plain_from = NULL
    reader.item_place = reader.place
    if call.number != ANY_VARIANT and not 0 <= call.number < VARIANT_COUNT:
        return UNKNOWN_RULES
    reader.untagged_variant = SHOWN_VARIANT if call.number == ANY_VARIANT else call.number
    cdef Cursor start = skip_space(call.text.start, call.text.end)
    cdef Cursor end = read_game_as_it_seems(reader, start, count_rows(reader.rows))
    if first_error(reader):
        return first_error(reader)
    if skip_space(end, call.text.end) != call.text.end:
        return b"more text follows the end of the game"
    put_packed(&call.result, &reader.game.start, reader.moves, reader.game.ply, match_moves_of(reader))
    return NULL


cdef const char* call_decode(Call* call) noexcept nogil:
    """A file's bytes as UTF-8, just as a tag's value is read."""
    put_text(&call.result, call.text)
    return NULL


cdef struct Function:
    const char* name
    RowFunction apply
    size_t result_width  # 0 for text
    const char* subject  # what an error calls the text; NULL for a blob, which is not quoted

cdef Function FUNCTIONS[14]
FUNCTIONS[:] = [
    Function(b"position_key", call_position_key, 8, b"FEN"),
    Function(b"variant_number", call_variant_number, 8, b"variant"),
    Function(b"epd", call_epd, 0, b"FEN"),
    Function(b"fen_before", call_fen_before, 0, b"FEN"),
    Function(b"material", call_material, 0, b"FEN"),
    Function(b"square_number", call_square_number, 8, b"square"),
    Function(b"piece_at", call_piece_at, 0, b"FEN"),
    Function(b"legal_moves", call_legal_moves, 0, b"FEN"),
    Function(b"pack", call_pack, 0, b"moves"),
    Function(b"fen_at", call_fen_at, 0, NULL),
    Function(b"last_fen", call_last_fen, 0, NULL),
    Function(b"branch", call_branch, 0, NULL),
    Function(b"movetext", call_movetext, 0, NULL),
    Function(b"decode", call_decode, 0, NULL),
]


cdef const Function* function_named(str name) except NULL:
    cdef size_t index
    for index in range(sizeof(FUNCTIONS) // sizeof(Function)):
        if FUNCTIONS[index].name.decode() == name:
            return &FUNCTIONS[index]
    raise KeyError(name)


cdef str describe_fault(const Function* function, Span text, const char* fault):
    cdef Quote shown
    if function.subject == NULL:
        return fault.decode()
    return f"bad {function.subject.decode()} '{quote(&shown, text).decode()}': {fault.decode()}"


def apply(str name, BorrowedStrings texts not None, const int64_t[::1] numbers=None):
    cdef const Function* function = function_named(name)
    cdef const char* fault = NULL
    cdef bint has_numbers = numbers is not None
    cdef size_t row
    cdef Rows rows
    cdef Call call
    if has_numbers and <size_t>numbers.shape[0] != texts.view.rows:
        raise ValueError("the arrays differ in length")
    declare_rows(&rows)
    if function.result_width:
        declare_number(&call.result, b"result", function.result_width)
    else:
        declare_text(&call.result, b"result")
    call.reader = new_reader(&rows, False, None) if function.apply == call_pack else NULL
    try:
        with nogil:
            for row in range(texts.view.rows):
                if not is_present(&texts.view, row):
                    put_null(&call.result)
                    continue
                call.text = string_at(&texts.view, row)
                call.number = numbers[row] if has_numbers else ANY_VARIANT
                fault = function.apply(&call)
                if fault:
                    break
        check_memory(rows.tables[PROBLEMS_TABLE])
        if fault:
            raise ValueError(describe_fault(function, call.text, fault))
        return export_column(&call.result)
    finally:
        retire_reader(call.reader)
        release(&call.result)
        release_table(rows.tables[PROBLEMS_TABLE])
