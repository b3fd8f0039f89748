# DuckDB's entry to the core. setup.py links it into a file of its own, with none of Python's entry.

include "api.pxi"
include "vectors.pxi"
include "words.pxi"
include "task.pxi"
include "row_functions.pxi"
include "ply_functions.pxi"
include "position_functions.pxi"
include "index_files.pxi"
include "search_functions.pxi"
include "headers.pxi"


cdef void start_extension(void** api) noexcept nogil:
    """Fill the tables, unless another database in this process has loaded the extension before."""
    lock_start_up()
    if declaration_count == 0:
        if sizeof(SeriesCache) > THREAD_MEMORY_SIZE:
            abort()
        take_api(api)
        init_core()
        declare_row_functions()
        declare_ply_functions()
        declare_position_functions()
        declare_search_functions()
        declare_headers()
    unlock_start_up()


cdef public uint8_t pgnlake_init_c_api(void* info, const void* callbacks) noexcept nogil:
    """Register the functions, and tell whether that worked. DuckDB finds this by the name of the file."""
    cdef const ExtensionAccess* access = <const ExtensionAccess*>callbacks
    cdef void** api = access.get_api(info, api_version())
    cdef Handle* database = access.get_database(info) if api else <Handle*>NULL
    cdef Handle connection = NULL
    cdef size_t index
    if database == NULL:
        return False  # DuckDB has noted why
    start_extension(api)
    cdef bint is_loaded = duckdb.connect(database[0], &connection) == SUCCEEDED
    for index in range(declaration_count):
        is_loaded = is_loaded and register_function(connection, &DECLARATIONS[index])
    duckdb.disconnect(&connection)
    if not is_loaded:
        access.set_error(info, b"pgnlake's functions could not be registered")
    return is_loaded
