# The part of DuckDB's stable C API that the extension uses. DuckDB hands over a table of function pointers, and
# each has a fixed slot in it. The names are DuckDB's, less `duckdb_`; its documentation describes them.

ctypedef void* Handle  # any of DuckDB's objects
ctypedef void (*HandleCallback)(Handle handle) noexcept nogil
ctypedef void (*ChunkCallback)(Handle info, Handle chunk, Handle output) noexcept nogil

cdef enum:
    SUCCEEDED = 0
    OPEN_FOR_READING = 1

cdef struct ExtensionAccess:
    void (*set_error)(Handle info, const char* error) noexcept nogil
    Handle* (*get_database)(Handle info) noexcept nogil
    void** (*get_api)(Handle info, const char* version) noexcept nogil

cdef struct DuckDB:
    int (*connect)(Handle database, Handle* connection) noexcept nogil
    void (*disconnect)(Handle* connection) noexcept nogil
    Handle (*create_logical_type)(int type_id) noexcept nogil
    Handle (*create_list_type)(Handle element) noexcept nogil
    Handle (*create_map_type)(Handle key, Handle value) noexcept nogil
    void (*destroy_logical_type)(Handle* type) noexcept nogil
    Handle (*create_data_chunk)(Handle* types, uint64_t count) noexcept nogil
    void (*destroy_data_chunk)(Handle* chunk) noexcept nogil
    uint64_t (*data_chunk_get_column_count)(Handle chunk) noexcept nogil
    Handle (*data_chunk_get_vector)(Handle chunk, uint64_t column) noexcept nogil
    uint64_t (*data_chunk_get_size)(Handle chunk) noexcept nogil
    void (*data_chunk_set_size)(Handle chunk, uint64_t size) noexcept nogil
    void* (*vector_get_data)(Handle vector) noexcept nogil
    uint64_t* (*vector_get_validity)(Handle vector) noexcept nogil
    void (*vector_ensure_validity_writable)(Handle vector) noexcept nogil
    Handle (*list_vector_get_child)(Handle vector) noexcept nogil
    int (*list_vector_set_size)(Handle vector, uint64_t size) noexcept nogil
    int (*list_vector_reserve)(Handle vector, uint64_t size) noexcept nogil
    Handle (*struct_vector_get_child)(Handle vector, uint64_t field) noexcept nogil
    Handle (*create_scalar_function)() noexcept nogil
    void (*destroy_scalar_function)(Handle* function) noexcept nogil
    void (*scalar_function_set_name)(Handle function, const char* name) noexcept nogil
    void (*scalar_function_set_varargs)(Handle function, Handle type) noexcept nogil
    void (*scalar_function_set_special_handling)(Handle function) noexcept nogil
    void (*scalar_function_add_parameter)(Handle function, Handle type) noexcept nogil
    void (*scalar_function_set_return_type)(Handle function, Handle type) noexcept nogil
    void (*scalar_function_set_extra_info)(Handle function, const void* extra, void* destroy) noexcept nogil
    void (*scalar_function_set_function)(Handle function, ChunkCallback run) noexcept nogil
    int (*register_scalar_function)(Handle connection, Handle function) noexcept nogil
    void (*scalar_function_set_error)(Handle info, const char* error) noexcept nogil
    void (*destroy_error_data)(Handle* error) noexcept nogil
    const char* (*error_data_message)(Handle error) noexcept nogil
    Handle (*client_context_get_file_system)(Handle context) noexcept nogil
    void (*destroy_file_system)(Handle* files) noexcept nogil
    int (*file_system_open)(Handle files, const char* path, Handle options, Handle* file) noexcept nogil
    Handle (*file_system_error_data)(Handle files) noexcept nogil
    Handle (*create_file_open_options)() noexcept nogil
    int (*file_open_options_set_flag)(Handle options, int flag, uint8_t value) noexcept nogil
    void (*destroy_file_open_options)(Handle* options) noexcept nogil
    void (*destroy_file_handle)(Handle* file) noexcept nogil
    int64_t (*file_handle_read)(Handle file, void* out, int64_t size) noexcept nogil
    int (*file_handle_seek)(Handle file, int64_t offset) noexcept nogil
    int64_t (*file_handle_size)(Handle file) noexcept nogil
    void (*destroy_client_context)(Handle* context) noexcept nogil
    void* (*scalar_function_get_state)(Handle info) noexcept nogil
    void (*scalar_function_set_init)(Handle function, HandleCallback start) noexcept nogil
    void (*scalar_function_init_set_error)(Handle info, const char* error) noexcept nogil
    void (*scalar_function_init_set_state)(Handle info, void* state, HandleCallback destroy) noexcept nogil
    void (*scalar_function_init_get_client_context)(Handle info, Handle* context) noexcept nogil
    const void* (*scalar_function_init_get_extra_info)(Handle info) noexcept nogil
    void (*slice_vector)(Handle vector, Handle selection, uint64_t size) noexcept nogil
    void (*vector_reference_vector)(Handle vector, Handle source) noexcept nogil
    Handle (*create_selection_vector)(uint64_t size) noexcept nogil
    void (*destroy_selection_vector)(Handle selection) noexcept nogil
    uint32_t* (*selection_vector_get_data_ptr)(Handle selection) noexcept nogil
    void (*unsafe_vector_assign_string_element_len)(
        Handle vector, uint64_t row, Cursor text, uint64_t size
    ) noexcept nogil

cdef DuckDB duckdb


cdef inline const char* api_version() noexcept nogil:
    return b"v1.5.6"  # setup.py writes the same into the file's footer


cdef inline void take_slot(void* function, void** table, size_t slot) noexcept nogil:
    memcpy(function, &table[slot], sizeof(void*))


cdef void take_api(void** table) noexcept nogil:
    take_slot(&duckdb.connect, table, 3)
    take_slot(&duckdb.disconnect, table, 6)
    take_slot(&duckdb.create_logical_type, table, 156)
    take_slot(&duckdb.create_list_type, table, 159)
    take_slot(&duckdb.create_map_type, table, 161)
    take_slot(&duckdb.destroy_logical_type, table, 184)
    take_slot(&duckdb.create_data_chunk, table, 186)
    take_slot(&duckdb.destroy_data_chunk, table, 187)
    take_slot(&duckdb.data_chunk_get_column_count, table, 189)
    take_slot(&duckdb.data_chunk_get_vector, table, 190)
    take_slot(&duckdb.data_chunk_get_size, table, 191)
    take_slot(&duckdb.data_chunk_set_size, table, 192)
    take_slot(&duckdb.vector_get_data, table, 194)
    take_slot(&duckdb.vector_get_validity, table, 195)
    take_slot(&duckdb.vector_ensure_validity_writable, table, 196)
    take_slot(&duckdb.list_vector_get_child, table, 199)
    take_slot(&duckdb.list_vector_set_size, table, 201)
    take_slot(&duckdb.list_vector_reserve, table, 202)
    take_slot(&duckdb.struct_vector_get_child, table, 203)
    take_slot(&duckdb.create_scalar_function, table, 209)
    take_slot(&duckdb.destroy_scalar_function, table, 210)
    take_slot(&duckdb.scalar_function_set_name, table, 211)
    take_slot(&duckdb.scalar_function_set_varargs, table, 212)
    take_slot(&duckdb.scalar_function_set_special_handling, table, 213)
    take_slot(&duckdb.scalar_function_add_parameter, table, 215)
    take_slot(&duckdb.scalar_function_set_return_type, table, 216)
    take_slot(&duckdb.scalar_function_set_extra_info, table, 217)
    take_slot(&duckdb.scalar_function_set_function, table, 218)
    take_slot(&duckdb.register_scalar_function, table, 219)
    take_slot(&duckdb.scalar_function_set_error, table, 221)
    take_slot(&duckdb.destroy_error_data, table, 469)
    take_slot(&duckdb.error_data_message, table, 471)
    take_slot(&duckdb.client_context_get_file_system, table, 477)
    take_slot(&duckdb.destroy_file_system, table, 478)
    take_slot(&duckdb.file_system_open, table, 479)
    take_slot(&duckdb.file_system_error_data, table, 480)
    take_slot(&duckdb.create_file_open_options, table, 481)
    take_slot(&duckdb.file_open_options_set_flag, table, 482)
    take_slot(&duckdb.destroy_file_open_options, table, 483)
    take_slot(&duckdb.destroy_file_handle, table, 484)
    take_slot(&duckdb.file_handle_read, table, 487)
    take_slot(&duckdb.file_handle_seek, table, 489)
    take_slot(&duckdb.file_handle_size, table, 492)
    take_slot(&duckdb.destroy_client_context, table, 501)
    take_slot(&duckdb.scalar_function_get_state, table, 520)
    take_slot(&duckdb.scalar_function_set_init, table, 521)
    take_slot(&duckdb.scalar_function_init_set_error, table, 522)
    take_slot(&duckdb.scalar_function_init_set_state, table, 523)
    take_slot(&duckdb.scalar_function_init_get_client_context, table, 524)
    take_slot(&duckdb.scalar_function_init_get_extra_info, table, 526)
    take_slot(&duckdb.slice_vector, table, 538)
    take_slot(&duckdb.vector_reference_vector, table, 540)
    take_slot(&duckdb.create_selection_vector, table, 541)
    take_slot(&duckdb.destroy_selection_vector, table, 542)
    take_slot(&duckdb.selection_vector_get_data_ptr, table, 543)
    take_slot(&duckdb.unsafe_vector_assign_string_element_len, table, 545)


cdef Handle create_type(Span name) noexcept nogil:
    """Return the SQL type of this name, for the caller to destroy. A MAP is of texts."""
    cdef int ids[7]
    cdef Handle element, whole
    cdef bint is_map = same_text(name, span_of(b"MAP"))
    if not is_map and name.end[-1] != c']':
        ids[:] = [1, 4, 5, 9, 11, 17, 18]  # DuckDB's numbers for the types below
        return duckdb.create_logical_type(ids[word_number(b"BOOLEAN INTEGER BIGINT UBIGINT DOUBLE VARCHAR BLOB", name)])
    element = create_type(span_of(b"VARCHAR") if is_map else span(name.start, name.end - 2))
    whole = duckdb.create_map_type(element, element) if is_map else duckdb.create_list_type(element)
    duckdb.destroy_logical_type(&element)
    return whole
