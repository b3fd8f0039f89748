# A game's tags as a MAP.
#
# The arguments are the stored `tag_names` and `tag_values`, and then the text of each tag that has a column, in the
# order of the table of tags. An empty line of `tag_values` stands for that text.

cdef struct MapEntry:
    Span name
    Span value

cdef struct HeaderInputs:
    Input names
    Input values
    Input by_kind[MAX_TAG_KINDS]  # `values` is NULL for a tag with no column


cdef void declare_headers() noexcept nogil:
    declare_function(b"_headers", b"VARCHAR VARCHAR ...", b"MAP", run_headers)


cdef Span column_text(const HeaderInputs* inputs, Span name, size_t row) noexcept nogil:
    cdef bint is_usual_case
    cdef Input column = inputs.by_kind[tag_kind(name, name.end, &is_usual_case)]
    return text_in(column, row) if column.values and has_value(column, row) else span_of(b"")


cdef size_t list_headers(MapEntry* headers, const HeaderInputs* inputs, size_t row) noexcept nogil:
    """List a game's tags, up to MAX_TAGS, and count them. Of two with one name, the later gives the value."""
    cdef Span names = text_in(inputs.names, row)
    cdef Span values = text_in(inputs.values, row)
    cdef MapEntry header
    cdef size_t count = 0
    cdef size_t place
    while size_of(names) and count <= MAX_TAGS:
        header = MapEntry(take_line(&names), take_line(&values))
        if peek(header.value.start, header.value.end) == c'=':
            header.value.start += 1
        else:
            header.value = column_text(inputs, header.name, row)
        place = 0
        while place < count and not same_text(headers[place].name, header.name):
            place += 1
        headers[place] = header
        count += place == count
    return count


cdef bint run_headers(Task* task) noexcept nogil:
    cdef MapEntry headers[MAX_TAGS + 1]
    cdef HeaderInputs inputs
    cdef SqlList* lists = <SqlList*>duckdb.vector_get_data(task.output)
    cdef size_t argument = 2
    cdef size_t row, place
    cdef int kind
    memset(&inputs, 0, sizeof(HeaderInputs))
    inputs.names, inputs.values = input_of(task.chunk, 0), input_of(task.chunk, 1)
    for kind in range(tag_kind_count):
        if KNOWN_TAGS[kind].column and argument < duckdb.data_chunk_get_column_count(task.chunk):
            inputs.by_kind[kind] = input_of(task.chunk, argument)
            argument += 1
    for row in range(task.rows):
        lists[row] = SqlList(task.texts.rows, 0)
        if has_value(inputs.names, row) and has_value(inputs.values, row):
            lists[row].size = list_headers(headers, &inputs, row)
        for place in range(lists[row].size):
            put_bytes(&task.texts, headers[place].name)
            put_bytes(&task.other_texts, headers[place].value)
    cdef Handle entries = list_elements(task.output, max(task.texts.rows, task.other_texts.rows))
    return (
        write_column(duckdb.struct_vector_get_child(entries, 0), &task.texts)
        and write_column(duckdb.struct_vector_get_child(entries, 1), &task.other_texts)
    )
