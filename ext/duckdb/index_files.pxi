# Reading an index run and its games through DuckDB's file system, so that a connection's limits hold for them.

cdef enum:
    ID_PAGE_GAMES = 1024

cdef struct OpenFile:
    Handle handle  # NULL until it is open
    uint64_t size

cdef struct FetchedBytes:
    FetchedBytes* earlier
    # The bytes follow.

cdef struct IndexFiles:
    Task* task
    OpenFile run
    FetchedBytes* pieces  # all that has been fetched from the run
    Input games_paths
    size_t first_path
    int64_t first_part
    int64_t open_part
    OpenFile games
    Column game  # the last bytes that were fetched from `games`


cdef bint open_file(Task* task, OpenFile* file, Span path) noexcept nogil:
    """Open a file in place of the last. This uses `task.texts`."""
    duckdb.destroy_file_handle(&file.handle)
    task.texts.text_size = 0
    put_record(&task.texts, path.start, size_of(path))
    put_record(&task.texts, b"", 1)
    if task.texts.out_of_memory:
        return False
    cdef Handle files = duckdb.client_context_get_file_system(task.context)
    cdef Handle options = duckdb.create_file_open_options()
    cdef Handle error
    duckdb.file_open_options_set_flag(options, OPEN_FOR_READING, True)
    cdef bint is_open = duckdb.file_system_open(files, <const char*>task.texts.text, options, &file.handle) == SUCCEEDED
    if is_open:
        file.size = max(duckdb.file_handle_size(file.handle), 0)
    else:
        error = duckdb.file_system_error_data(files)
        refuse_chunk(task, b"the index cannot be read, perhaps because the database has changed: ")
        refuse_chunk(task, duckdb.error_data_message(error))
        duckdb.destroy_error_data(&error)
    duckdb.destroy_file_open_options(&options)
    duckdb.destroy_file_system(&files)
    return is_open


cdef bint read_from_file(OpenFile file, void* out, uint64_t offset, uint64_t size) noexcept nogil:
    if duckdb.file_handle_seek(file.handle, offset) != SUCCEEDED:
        return False
    return duckdb.file_handle_read(file.handle, out, size) == <int64_t>size


cdef Cursor fetch_from_run_file(IndexFiles* files, uint64_t offset, uint64_t size) noexcept nogil:
    if offset + size > files.run.size:
        return NULL
    cdef FetchedBytes* piece = <FetchedBytes*>malloc(sizeof(FetchedBytes) + size)
    if piece == NULL:
        return NULL
    piece.earlier, files.pieces = files.pieces, piece
    return <Cursor>(piece + 1) if read_from_file(files.run, piece + 1, offset, size) else NULL


cdef Cursor fetch_from_games_file(IndexFiles* files, int64_t part, uint64_t offset, uint64_t size) noexcept nogil:
    cdef size_t row = files.first_path + part - files.first_part
    if part != files.open_part:
        if not has_value(files.games_paths, row):
            return NULL
        if not open_file(files.task, &files.games, text_in(files.games_paths, row)):
            return NULL
        files.open_part = part
    if offset + size > files.games.size or not reserve_text(&files.game, size):
        return NULL
    return files.game.text if read_from_file(files.games, files.game.text, offset, size) else NULL


cdef Cursor fetch_from_files(void* files, int64_t part, uint64_t offset, uint64_t size) noexcept nogil:
    if part == THE_RUN:
        return fetch_from_run_file(<IndexFiles*>files, offset, size + 8)
    return fetch_from_games_file(<IndexFiles*>files, part, offset, size + 8)


cdef void close_index_files(IndexFiles* files) noexcept nogil:
    cdef FetchedBytes* piece
    while files.pieces:
        piece, files.pieces = files.pieces, files.pieces.earlier
        free(piece)
    duckdb.destroy_file_handle(&files.run.handle)
    duckdb.destroy_file_handle(&files.games.handle)
    release(&files.game)


cdef bint put_ids_and_plies(Column* arrivals, const Hits* hits, const RunView* run) noexcept nogil:
    """Add a number for each hit: its game's id times 2**16, plus the ply. Tell whether the run is sound."""
    cdef uint64_t page_start = 0
    cdef uint64_t page_end = 0
    cdef Cursor page = NULL
    cdef uint64_t rank, id_offset
    cdef Entry entry
    for rank in range(hit_count(hits)):
        if not read_hits(&entry, hits, run, rank, 1):
            return False
        if run.footer.id_offsets and not page_start <= entry.game < page_end:
            if entry.game < page_start:
                return False
            page_start, page_end = entry.game, min(entry.game + ID_PAGE_GAMES, run.end_game)
            page = run.fetch(run.files, THE_RUN, run.layout.id_offsets + 4 * page_start, 4 * (page_end - page_start))
            if page == NULL:
                return False
        id_offset = word_at(page, entry.game - page_start) if page else entry.game
        put_number(arrivals, (run.footer.first_game_id + id_offset) << 16 | entry.ply)
    return True


cdef bint put_file_arrivals(IndexFiles* files, Span path, size_t parts, const WantedPosition* wanted) noexcept nogil:
    """Look a position up in some parts of a run, and add what `put_ids_and_plies` does to the task's numbers."""
    cdef Task* task = files.task
    cdef RunView run
    cdef Hits hits
    run.files, run.fetch, run.data = files, fetch_from_files, NULL
    declare_text(&files.game, b"")
    declare_hits(&hits)
    cdef bint is_done = (
        open_file(task, &files.run, path)
        and open_run(&run, files.run.size, files.first_part, files.first_part + parts)
        and look_up(&hits, &run, wanted)
        and put_ids_and_plies(&task.numbers, &hits, &run)
    )
    if not is_done and not task.error.text_size and not hits_lack_memory(&hits):
        put_record(&task.error, path.start, size_of(path))
        refuse_chunk(task, b": ")
        refuse_chunk(task, damaged_run())
    release_hits(&hits)
    close_index_files(files)
    return is_done
