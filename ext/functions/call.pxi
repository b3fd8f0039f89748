# Calling a SQL function on one row. Its arguments are parsed here, by their kinds, so a kernel has only to compute.

cdef enum Argument:  # in the order of `argument_names`
    NO_ARGUMENT
    # The first is one of these.
    FEN_ARGUMENT  # gives `board`
    MOVES_ARGUMENT  # movetext, which gives `text` and `game` as packed moves do
    GAME_ARGUMENT  # packed moves: gives `game`
    TEXT_ARGUMENT
    # The second is one of these.
    NUMBER_ARGUMENT
    VARIANT_ARGUMENT  # may be left out, and then the FEN or the moves show the variant
    SQUARE_ARGUMENT  # gives `number`
    PATTERN_ARGUMENT  # gives `pattern`

cdef enum Audience:
    FOR_USERS
    FOR_VIEWS  # in SQL its name has an underscore in front
    FOR_PYTHON  # it is not in SQL

# Puts one value and returns NULL, or returns what is wrong with the first argument.
ctypedef const char* (*Kernel)(Call* call) noexcept nogil

cdef struct Function:
    const char* name
    Argument first
    Argument second
    const char* returns  # a SQL type. For VARCHAR[] the kernel puts a space after each word, and SQL sorts them
    Kernel kernel
    Audience audience

cdef struct Call:
    const Function* function
    Column result
    Column error  # its records are the message
    Span text  # the first argument
    int64_t number
    Board board
    Replay game
    Pattern pattern
    Span option  # the second argument, if it is text. It seldom changes, so it is parsed only when it does
    Parser* parser  # the caller's, for MOVES_ARGUMENT
    Column packed_moves


cdef inline const char* argument_names() noexcept nogil:
    return b"none fen moves packed_moves text number variant square pattern"


cdef void open_call(Call* call, const Function* function) noexcept nogil:
    call.function, call.number, call.option = function, ANY_VARIANT, span(NULL, NULL)
    declare_text(&call.error, b"error")
    declare_text(&call.packed_moves, b"packed_moves")
    if same_text(span_of(function.returns), span_of(b"BIGINT")):
        declare_number(&call.result, b"result", 8)
    elif same_text(span_of(function.returns), span_of(b"INTEGER")):
        declare_number(&call.result, b"result", 4)
    else:
        declare_text(&call.result, b"result")


cdef void close_call(Call* call) noexcept nogil:
    release(&call.result)
    release(&call.error)
    release(&call.packed_moves)


cdef bint refuse(Call* call, const char* subject, Span text, const char* fault) noexcept nogil:
    """Write the error and return false. With no subject the text is a blob, and is not quoted."""
    cdef char heading[UTF8_GROWTH * QUOTE_SIZE + 32]
    if subject:
        snprintf(heading, sizeof(heading), b"bad %s '%s': ", subject, quoted(text).text)
        put_record(&call.error, heading, strlen(heading))
    put_record(&call.error, fault, strlen(fault))
    return False


cdef bint set_option(Call* call, Span text) noexcept nogil:
    """Parse a second argument that is text. Return false, with the error written, if it is bad."""
    cdef PatternError error
    if call.option.start and same_text(text, call.option):
        return True
    call.option = text
    if call.function.second == VARIANT_ARGUMENT:
        call.number = variant_named(text) if size_of(text) else <int>ANY_VARIANT
    elif call.function.second == SQUARE_ARGUMENT:
        if size_of(text) != 2 or not is_file_letter(lower(text.start[0])) or not is_rank_digit(text.start[1]):
            return refuse(call, b"square", text, b"a square is a file and a rank, as in e4")
        call.number = square_at(lower(text.start[0]) - c'a', text.start[1] - c'1')
    else:
        clear_pattern(&call.pattern)
        error = parse_pattern(&call.pattern, text)
        if error.reason:
            put_pattern_error(&call.error, b"pattern", text, error)
            return False
    return True


cdef const char* parse_first_argument(Call* call) noexcept nogil:
    cdef Argument kind = call.function.first
    cdef int variant = call.number if call.function.second == VARIANT_ARGUMENT else <int>ANY_VARIANT
    cdef const char* fault
    if variant == UNKNOWN_VARIANT:
        return b"the variant's rules are not known"
    if kind == FEN_ARGUMENT:
        return parse_fen(&call.board, call.text, variant).fault
    if kind == MOVES_ARGUMENT:
        keep_rows(&call.packed_moves, 0)
        fault = pack_movetext(&call.packed_moves, call.parser, call.text, variant)
        if fault:
            return fault
        if call.packed_moves.out_of_memory:
            return b"there is not enough memory"
        call.text = span(call.packed_moves.text, call.packed_moves.text + call.packed_moves.text_size)
    if kind != TEXT_ARGUMENT and not open_replay(&call.game, call.text):
        return damaged_moves()
    return NULL


cdef bint call_function(Call* call, Span text) noexcept nogil:
    """Add the result for one row, whose second argument has been set. Return false, with the error written."""
    cdef Argument kind = call.function.first
    call.text = text
    cdef const char* fault = parse_first_argument(call)
    if fault == NULL:
        fault = call.function.kernel(call)
    if fault == NULL:
        return True
    if kind == GAME_ARGUMENT:
        return refuse(call, NULL, text, fault)
    return refuse(call, <const char*>b"moves" if kind == MOVES_ARGUMENT else <const char*>b"FEN", text, fault)
