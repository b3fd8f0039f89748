# The core's functions and the replayed columns, over arrays.

cdef dict describe_functions():
    cdef const Function* function
    cdef size_t index, place
    names = argument_names().decode().split()
    described = {}
    for index in range(function_count):
        function = &FUNCTIONS[index]
        parameters = [names[function.arguments[place]] for place in range(function.argument_count)]
        described[function.name.decode()] = (parameters, function.returns.decode(), function.audience == FOR_USERS)
    return described


def apply(str name, BorrowedStrings texts not None, second=None):
    cdef const Function* function = &FUNCTIONS[<int>list(SQL_FUNCTIONS).index(name)]
    cdef const int64_t[::1] numbers = None
    cdef const Strings* options = NULL
    cdef Rows rows
    cdef Call call
    cdef size_t row
    cdef bint takes_number = function.arguments[1] == NUMBER_ARGUMENT
    if takes_number:
        numbers = second
        check_lengths(numbers is not None and <size_t>numbers.shape[0] == texts.view.rows)
    elif function.argument_count > 1 and not (second is None and function.arguments[1] == VARIANT_ARGUMENT):
        check_lengths(second is not None and (<BorrowedStrings?>second).view.rows == texts.view.rows)
        options = &(<BorrowedStrings>second).view
    declare_rows(&rows)
    open_call(&call, function)
    call.parser = new_parser(&rows, False, None) if function.arguments[0] == MOVES_ARGUMENT else NULL
    try:
        with nogil:
            for row in range(texts.view.rows):
                if takes_number:
                    call.number = numbers[row]
                if not is_present(&texts.view, row) or (options and not is_present(options, row)):
                    put_null(&call.result)
                elif options and not set_option(&call, 1, string_at(options, row)):
                    break
                elif not call_function(&call, string_at(&texts.view, row)):
                    break
        check_memory(rows.tables[PROBLEMS_TABLE])
        error = bytes(export_records(&call.error))
        if error:
            raise ValueError(error.decode())
        return export_column(&call.result)
    finally:
        retire_parser(call.parser)
        close_call(&call)
        release_table(rows.tables[PROBLEMS_TABLE])


def replay(BorrowedStrings packed_moves not None, BorrowedStrings packed_readings, names, *, bint trusted=False):
    cdef ReplayColumns columns
    cdef Table table = as_table(&columns, sizeof(ReplayColumns))
    cdef OwnedColumn sizes = OwnedColumn(8)
    cdef Memory readings = allocate(sizeof(Readings))
    cdef const Strings* blobs = NULL if packed_readings is None else &packed_readings.view
    cdef const char* fault
    check_lengths(blobs == NULL or blobs.rows == packed_moves.view.rows)
    declare_replay(&columns)
    want_only(table, names)
    try:
        with nogil:
            fault = replay_games(&columns, &sizes.column, &packed_moves.view, blobs, <Readings*>readings.data, trusted)
        raise_fault(fault)
        return export_column(&sizes.column), export_table(table)
    finally:
        release_table(table)


def are_orthodox(BorrowedStrings packed_moves not None):
    cdef Span blob
    cdef size_t row
    for row in range(packed_moves.view.rows):
        blob = string_at(&packed_moves.view, row)
        if size_of(blob) >= PACKED_HEADER_SIZE and blob.start[1] & VARIANT_BITS > CHESS960:
            return False
    return True
