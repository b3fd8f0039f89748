# Reading an index run through DuckDB's file system, so that a connection's limits on files hold for it too.

cdef struct OpenRun:
    Handle file  # NULL until one is open
    Span path
    RunFile run


cdef bint read_from_file(void* file, void* out, uint64_t offset, size_t size) noexcept nogil:
    if duckdb.file_handle_seek(file, offset) != SUCCEEDED:
        return False
    return duckdb.file_handle_read(file, out, size) == <int64_t>size


cdef bint refuse_run(Task* task, Span path, const char* fault) noexcept nogil:
    put_record(&task.error, path.start, size_of(path))
    refuse_chunk(task, b": ")
    refuse_chunk(task, fault)
    return refuse_chunk(task, b"; run pgnlake verify")


cdef bint open_file(Task* task, const char* path, Handle* file) noexcept nogil:
    cdef Handle files = duckdb.client_context_get_file_system(task.context)
    cdef Handle options = duckdb.create_file_open_options()
    cdef Handle error
    duckdb.file_open_options_set_flag(options, OPEN_FOR_READING, True)
    cdef bint is_open = duckdb.file_system_open(files, path, options, file) == SUCCEEDED
    if not is_open:
        error = duckdb.file_system_error_data(files)
        refuse_chunk(task, b"the index cannot be read, perhaps because the database has changed: ")
        refuse_chunk(task, duckdb.error_data_message(error))
        duckdb.destroy_error_data(&error)
    duckdb.destroy_file_open_options(&options)
    duckdb.destroy_file_system(&files)
    return is_open


cdef bint open_index_run(Task* task, OpenRun* index, Span path) noexcept nogil:
    """Open a run in place of the last, unless it is the same. This uses `task.texts`."""
    if index.file and same_text(path, index.path):
        return True
    duckdb.destroy_file_handle(&index.file)
    index.path, task.texts.text_size = path, 0
    put_record(&task.texts, path.start, size_of(path))
    put_record(&task.texts, b"", 1)
    if task.texts.out_of_memory or not open_file(task, <const char*>task.texts.text, &index.file):
        return False
    if not open_run_file(&index.run, index.file, read_from_file, max(duckdb.file_handle_size(index.file), 0)):
        return refuse_run(task, path, b"it is not an index run, or is damaged")
    return True
