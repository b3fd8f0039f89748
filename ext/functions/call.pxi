# Calling a SQL function on one row. Its arguments are parsed here, by their kinds, so a kernel has only to compute.

cdef enum Argument:  # in the order of `argument_names`
    # The first is one of these.
    FEN_ARGUMENT  # gives `board`
    MOVES_ARGUMENT  # movetext, which gives `text` and `game` as packed moves do
    GAME_ARGUMENT  # packed moves: gives `game`
    TEXT_ARGUMENT
    # The others are among these.
    NUMBER_ARGUMENT
    VARIANT_ARGUMENT  # may be left out, and then the FEN or the moves show the variant
    SQUARE_ARGUMENT  # gives `number`
    PATTERN_ARGUMENT  # gives `pattern`
    PIECES_ARGUMENT  # FEN letters: gives `number`, with a bit for each Piece
    MOVE_ARGUMENT  # SAN or UCI: gives `move`, which is legal on `board`

cdef enum Audience:
    FOR_USERS
    FOR_PYTHON  # it is not in SQL

cdef enum:
    MAX_FUNCTIONS = 32
    MAX_ARGUMENTS = 3

# Puts one value and returns NULL, or returns what is wrong with the first argument.
ctypedef const char* (*Kernel)(Call* call) noexcept nogil

cdef struct Function:
    const char* name
    const char* returns  # a SQL type. For VARCHAR[] the kernel puts a space after each word, and SQL sorts them
    Kernel kernel
    Audience audience
    size_t argument_count
    Argument arguments[MAX_ARGUMENTS]

cdef struct Call:
    const Function* function
    Column result
    Column error  # its records are the message
    Span text  # the first argument
    int64_t number
    int variant
    Board board
    Span move_text
    Move move
    Replay game
    Pattern pattern
    Span options[MAX_ARGUMENTS]  # the later arguments. They seldom change, so they are parsed only when they do
    Parser* parser  # the caller's, for MOVES_ARGUMENT
    Column packed_moves

cdef Function FUNCTIONS[MAX_FUNCTIONS]
cdef size_t function_count


cdef inline const char* argument_names() noexcept nogil:
    return b"fen moves packed_moves text number variant square pattern pieces move"


cdef void define_function(
    const char* name, const char* arguments, const char* returns, Kernel kernel, Audience audience
) noexcept nogil:
    """Add a row to FUNCTIONS. `arguments` has a word of `argument_names` for each."""
    global function_count
    cdef Span words = span_of(arguments)
    if function_count == MAX_FUNCTIONS:
        abort()  # the table is fixed, so this shows as soon as the core is loaded
    cdef Function* function = &FUNCTIONS[function_count]
    function.name, function.returns, function.kernel, function.audience = name, returns, kernel, audience
    while size_of(words):
        function.arguments[function.argument_count] = <Argument>word_number(argument_names(), take_until(&words, c' '))
        function.argument_count += 1
    function_count += 1


cdef void open_call(Call* call, const Function* function) noexcept nogil:
    cdef int returned = word_number(b"INTEGER BIGINT UBIGINT", span_of(function.returns))
    call.function, call.variant, call.move_text = function, ANY_VARIANT, span(NULL, NULL)
    memset(call.options, 0, sizeof(call.options))
    declare_text(&call.error, b"error")
    declare_text(&call.packed_moves, b"packed_moves")
    if returned < 0:
        declare_text(&call.result, b"result")
    else:
        declare_number(&call.result, b"result", 8 if returned else 4)


cdef void close_call(Call* call) noexcept nogil:
    release(&call.result)
    release(&call.error)
    release(&call.packed_moves)


cdef bint refuse(Column* error, const char* subject, Span text, const char* fault) noexcept nogil:
    """Write the error and return false. With no subject the text is a blob, and is not quoted."""
    cdef char heading[UTF8_GROWTH * QUOTE_SIZE + 32]
    if subject:
        snprintf(heading, sizeof(heading), b"bad %s '%s': ", subject, quoted(text).text)
        put_record(error, heading, strlen(heading))
    put_record(error, fault, strlen(fault))
    return False


cdef int64_t parse_pieces(Span letters) noexcept nogil:
    """Return a bit for each Piece that the FEN letters name, or 0 if anything else is among them."""
    cdef int64_t pieces = 0
    cdef size_t index
    for index in range(size_of(letters)):
        if not 0 < CELL_OF[letters.start[index]] < SLASH_CELL:
            return 0
        pieces |= bit(CELL_OF[letters.start[index]])
    return pieces


cdef bint set_option(Call* call, size_t place, Span text) noexcept nogil:
    """Parse a later argument that is text. Return false, with the error written, if it is bad."""
    cdef Argument kind = call.function.arguments[place]
    cdef PatternError error
    if call.options[place].start and same_text(text, call.options[place]):
        return True
    call.options[place] = text
    if kind == VARIANT_ARGUMENT:
        call.variant = variant_named(text) if size_of(text) else <int>ANY_VARIANT
    elif kind == MOVE_ARGUMENT:
        call.move_text = text
    elif kind == SQUARE_ARGUMENT:
        if size_of(text) != 2 or not is_file_letter(lower(text.start[0])) or not is_rank_digit(text.start[1]):
            return refuse(&call.error, b"square", text, b"a square is a file and a rank, as in e4")
        call.number = square_at(lower(text.start[0]) - c'a', text.start[1] - c'1')
    elif kind == PIECES_ARGUMENT:
        call.number = parse_pieces(text)
        if not call.number:
            return refuse(&call.error, b"pieces", text, b"give letters of PNBRQK for White and pnbrqk for Black")
    else:
        clear_pattern(&call.pattern)
        error = parse_pattern(&call.pattern, text)
        if error.reason:
            put_pattern_error(&call.error, b"pattern", text, error)
            return False
    return True


cdef const char* parse_first_argument(Call* call) noexcept nogil:
    cdef Argument kind = call.function.arguments[0]
    cdef const char* fault
    if call.variant == UNKNOWN_VARIANT:
        return b"the variant's rules are not known"
    if kind == FEN_ARGUMENT:
        return parse_fen(&call.board, call.text, call.variant).fault
    if kind == MOVES_ARGUMENT:
        keep_rows(&call.packed_moves, 0)
        fault = pack_movetext(&call.packed_moves, call.parser, call.text, call.variant)
        if fault:
            return fault
        if call.packed_moves.out_of_memory:
            return b"there is not enough memory"
        call.text = span(call.packed_moves.text, call.packed_moves.text + call.packed_moves.text_size)
    if kind != TEXT_ARGUMENT and not open_replay(&call.game, call.text):
        return damaged_moves()
    return NULL


cdef bint call_function(Call* call, Span text) noexcept nogil:
    """Add the result for one row, whose later arguments have been set. Return false, with the error written."""
    cdef Argument kind = call.function.arguments[0]
    cdef char reason[REASON_SIZE]
    call.text = text
    cdef const char* fault = parse_first_argument(call)
    if fault == NULL and call.move_text.start:
        call.move = read_lone_move(&call.board, call.move_text, reason)
        if call.move == NO_MOVE:
            return refuse(&call.error, b"move", call.move_text, reason)
    if fault == NULL:
        fault = call.function.kernel(call)
    if fault == NULL:
        return True
    if kind == GAME_ARGUMENT:
        return refuse(&call.error, NULL, text, fault)
    return refuse(&call.error, <const char*>b"moves" if kind == MOVES_ARGUMENT else <const char*>b"FEN", text, fault)
