# The core's FUNCTIONS, in SQL. queries/functions.py adds a macro for each whose name gets an underscore here.

cdef void declare_row_functions() noexcept nogil:
    cdef char name[MAX_DECLARATION_SIZE]
    cdef uint8_t types[MAX_DECLARATION_SIZE]
    cdef const Function* function
    cdef const char* returns
    cdef uint8_t* out
    cdef bint has_macro
    cdef size_t index, place
    for index in range(function_count):
        function, out = &FUNCTIONS[index], types
        if function.audience != FOR_USERS:
            continue
        for place in range(function.argument_count):
            out = write_text(write_text(out, argument_type(function.arguments[place])), b" ")
        out[0] = 0
        has_macro = same_text(span_of(function.returns), span_of(b"VARCHAR[]"))
        returns = <const char*>b"VARCHAR" if has_macro else function.returns
        has_macro |= function.arguments[function.argument_count - 1] == VARIANT_ARGUMENT
        snprintf(name, sizeof(name), b"%.*s%s", <int>has_macro, b"_", function.name)
        declare_function(name, <const char*>types, returns, run_row_function).subject = function


cdef const char* argument_type(Argument kind) noexcept nogil:
    if kind == GAME_ARGUMENT:
        return b"BLOB"
    return <const char*>b"BIGINT" if kind == NUMBER_ARGUMENT else <const char*>b"VARCHAR"


cdef bint call_on_row(Call* call, const Input* inputs, size_t row) noexcept nogil:
    cdef size_t place
    for place in range(call.function.argument_count):
        if not has_value(inputs[place], row):
            put_null(&call.result)
            return True
    for place in range(1, call.function.argument_count):
        if call.function.arguments[place] == NUMBER_ARGUMENT:
            call.number = bigint_in(inputs[place], row)
        elif not set_option(call, place, text_in(inputs[place], row)):
            return False
    return call_function(call, text_in(inputs[0], row))


cdef bint call_on_rows(Task* task, Call* call) noexcept nogil:
    cdef Input inputs[MAX_ARGUMENTS]
    cdef size_t place, row
    for place in range(call.function.argument_count):
        inputs[place] = input_of(task.chunk, place)
    for row in range(task.rows):
        if not call_on_row(call, inputs, row):
            put_record(&task.error, call.error.text, call.error.text_size)
            return False
    return write_column(task.output, &call.result)


cdef bint run_row_function(Task* task) noexcept nogil:
    cdef Call call
    cdef Rows rows
    open_call(&call, <const Function*>task.declaration.subject)
    declare_rows(&rows)
    if call.function.arguments[0] == MOVES_ARGUMENT:
        task.memory = task.memory if task.memory else <void*>create_parser()
        if task.memory == NULL:
            return False
        call.parser = <Parser*>task.memory
        reset_parser(call.parser, &rows, False, DETECTED_NOTATION)
    cdef bint is_done = call_on_rows(task, &call) and not lacks_memory(rows.tables[PROBLEMS_TABLE])
    close_call(&call)
    release_table(rows.tables[PROBLEMS_TABLE])
    return is_done
