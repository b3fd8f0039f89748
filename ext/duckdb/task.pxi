# Registering a function with DuckDB, and the state that it has while it runs.

# Fills `task.output` from `task.chunk`. It returns false with the error written, or with none for lack of memory.
ctypedef bint (*ChunkKernel)(Task* task) noexcept nogil

cdef enum:
    MAX_DECLARATIONS = 80
    MAX_DECLARATION_SIZE = 64

cdef struct Declaration:
    char name[MAX_DECLARATION_SIZE]
    char parameters[MAX_DECLARATION_SIZE]  # SQL types. After ... come any number of texts, and NULL is not special
    const char* returns
    ChunkKernel kernel
    const void* subject  # for a kernel that serves several functions

cdef struct Task:  # one call in a query, on one thread at a time
    const Declaration* declaration
    Handle context
    Handle chunk
    Handle output
    size_t rows
    Column error  # its records are the message
    # Working columns, which are empty at the start of each chunk.
    Column texts
    Column other_texts
    Column numbers
    Column remembered  # its records last from chunk to chunk
    Handle dictionary  # likewise
    void* memory  # likewise; see `task_memory`

cdef Declaration DECLARATIONS[MAX_DECLARATIONS]
cdef size_t declaration_count


cdef Declaration* declare_function(
    const char* name, const char* parameters, const char* returns, ChunkKernel kernel
) noexcept nogil:
    global declaration_count
    if declaration_count == MAX_DECLARATIONS:
        abort()  # the table is fixed, so this shows as soon as the extension is loaded
    cdef Declaration* declaration = &DECLARATIONS[declaration_count]
    declaration_count += 1
    snprintf(declaration.name, MAX_DECLARATION_SIZE, b"%s", name)
    snprintf(declaration.parameters, MAX_DECLARATION_SIZE, b"%s", parameters)
    declaration.returns, declaration.kernel = returns, kernel
    return declaration


cdef void* task_memory(Task* task, size_t size) noexcept nogil:
    """Return the task's one block, which starts as zeros; NULL without memory."""
    if task.memory == NULL:
        task.memory = calloc(1, size)
    return task.memory


cdef inline bint refuse_chunk(Task* task, const char* fault) noexcept nogil:
    put_record(&task.error, fault, strlen(fault))
    return False


cdef inline void clear_column(Column* column) noexcept nogil:
    if column.nulls:
        memset(column.present, 1, column.rows)
    column.rows = column.nulls = column.text_size = 0


cdef void end_task(Handle state) noexcept nogil:
    cdef Task* task = <Task*>state
    release(&task.error)
    release(&task.texts)
    release(&task.other_texts)
    release(&task.numbers)
    release(&task.remembered)
    duckdb.destroy_client_context(&task.context)
    duckdb.destroy_data_chunk(&task.dictionary)
    free(task.memory)
    free(task)


cdef void start_task(Handle info) noexcept nogil:
    cdef Task* task = <Task*>calloc(1, sizeof(Task))
    if task == NULL:
        duckdb.scalar_function_init_set_error(info, b"there is not enough memory")
        return
    task.declaration = <const Declaration*>duckdb.scalar_function_init_get_extra_info(info)
    duckdb.scalar_function_init_get_client_context(info, &task.context)
    declare_text(&task.error, b"error")
    declare_text(&task.texts, b"texts")
    declare_text(&task.other_texts, b"other_texts")
    declare_number(&task.numbers, b"numbers", 8)
    declare_text(&task.remembered, b"remembered")
    duckdb.scalar_function_init_set_state(info, task, end_task)


cdef void run_task(Handle info, Handle chunk, Handle output) noexcept nogil:
    cdef Task* task = <Task*>duckdb.scalar_function_get_state(info)
    task.chunk, task.output, task.rows = chunk, output, duckdb.data_chunk_get_size(chunk)
    clear_column(&task.error)
    clear_column(&task.texts)
    clear_column(&task.other_texts)
    clear_column(&task.numbers)
    if task.rows == 0 or task.declaration.kernel(task):
        return
    put_record(&task.error, b"", 1)
    if task.error.text_size > 1 and not task.error.out_of_memory:
        duckdb.scalar_function_set_error(info, <const char*>task.error.text)
    else:
        duckdb.scalar_function_set_error(info, b"there is not enough memory")


cdef bint register_function(Handle connection, const Declaration* declaration) noexcept nogil:
    cdef Handle function = duckdb.create_scalar_function()
    cdef Span parameters = span_of(declaration.parameters)
    cdef Span parameter
    cdef Handle sql_type
    while size_of(parameters):
        parameter = take_until(&parameters, c' ')
        if parameter.start[0] == c'.':
            sql_type = create_type(span_of(b"VARCHAR"))
            duckdb.scalar_function_set_varargs(function, sql_type)
            duckdb.scalar_function_set_special_handling(function)
        else:
            sql_type = create_type(parameter)
            duckdb.scalar_function_add_parameter(function, sql_type)
        duckdb.destroy_logical_type(&sql_type)
    sql_type = create_type(span_of(declaration.returns))
    duckdb.scalar_function_set_return_type(function, sql_type)
    duckdb.destroy_logical_type(&sql_type)
    duckdb.scalar_function_set_name(function, declaration.name)
    duckdb.scalar_function_set_extra_info(function, declaration, NULL)
    duckdb.scalar_function_set_init(function, start_task)
    duckdb.scalar_function_set_function(function, run_task)
    cdef bint is_registered = duckdb.register_scalar_function(connection, function) == SUCCEEDED
    duckdb.destroy_scalar_function(&function)
    return is_registered
