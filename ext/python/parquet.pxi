# The parts of Parquet pages, for ingest/write/moves_file.py.

def as_dictionary(const uint8_t[::1] values not None, size_t width=8, *, bint are_moves):
    cdef Column columns[3]
    cdef size_t most = MAX_MOVE_TEXTS if are_moves else MAX_DICTIONARY_ROWS
    cdef const char* fault
    if width != 4 and width != 8:
        raise ValueError("values must be 4 or 8 bytes wide")
    declare_number(&columns[0], b"indexes", 4)
    declare_number(&columns[1], b"words", 8)
    declare_text(&columns[2], b"texts")
    try:
        with nogil:
            fault = encode_dictionary(&columns[0], &columns[1], span_of_view(values), width, most)
        raise_fault(fault)
        if are_moves:
            spell_words(&columns[2], &columns[1])
        return export_column(&columns[0]), export_column(&columns[1 + are_moves])
    finally:
        release_table(as_table(columns, sizeof(columns)))


def index_page(bytes levels not None, const int32_t[::1] indexes not None, size_t bits):
    cdef size_t groups = group_count(indexes.shape[0])
    cdef Column page
    cdef uint8_t* out
    if not 1 <= bits <= 32 or not groups:
        raise ValueError("a page needs indexes, of 1 to 32 bits")
    declare_text(&page, b"page")
    if not reserve_text(&page, len(levels) + 1 + VARINT_SIZE + groups * bits + GROUP_ROOM):
        raise MemoryError()
    put_record(&page, <const char*>levels, len(levels))
    with nogil:
        page.text[page.text_size] = bits
        out = write_varint(page.text + page.text_size + 1, groups << 1 | 1)  # one run, of packed groups
        pack_indexes(out, <const uint32_t*>&indexes[0], indexes.shape[0], bits)
    page.text_size = out + groups * bits - page.text
    return export_records(&page)


cdef size_t reserve_records(Column* page, bytes before, const Strings* texts) except 0:
    """Make room for a page that starts with `before`, and return the room's size."""
    cdef size_t size = len(before) + SIZE_BYTES * texts.rows + USUAL_TEXT_SIZE + 2 * SNAPPY_SLACK
    if texts.rows:
        size += texts.offsets[texts.first + texts.rows] - texts.offsets[texts.first]
    if size > MAX_PAGE_BYTES:
        raise ValueError("too much text for a page")
    if not reserve_text(page, size):
        raise MemoryError()
    put_record(page, <const char*>before, len(before))
    return size


def plain_page(BorrowedStrings texts not None):
    cdef Column page
    declare_text(&page, b"page")
    reserve_records(&page, b"", &texts.view)
    page.text_size = write_records(page.text, &texts.view) - page.text
    return export_records(&page)


def fen_page(bytes levels not None, BorrowedStrings fens not None):
    cdef Column plain, page
    cdef Cursor first
    cdef uint8_t* end
    declare_text(&plain, b"plain")
    declare_text(&page, b"page")
    try:
        # At worst a record of four bytes becomes a copy and a literal, which take seven.
        if not reserve_text(&page, 2 * reserve_records(&plain, levels, &fens.view)):
            raise MemoryError()
        with nogil:
            first = plain.text + plain.text_size
            end = write_records(plain.text + plain.text_size, &fens.view)
            memset(end, 0, 2 * SNAPPY_SLACK)
            page.text_size = compress_records(page.text, span(plain.text, end), first) - page.text
        return end - plain.text, export_records(&page)
    finally:
        release(&plain)
        release(&page)
