# The parts of Parquet pages, for ingest/write/moves_file.py.

def as_dictionary(const uint8_t[::1] values not None, size_t width=8, *, bint are_moves):
    cdef OwnedColumn indexes = OwnedColumn(4), words = OwnedColumn(8), texts = OwnedColumn()
    cdef size_t most = MAX_MOVE_TEXTS if are_moves else MAX_DICTIONARY_ROWS
    cdef const char* fault
    if width != 4 and width != 8:
        raise ValueError("values must be 4 or 8 bytes wide")
    with nogil:
        fault = encode_dictionary(&indexes.column, &words.column, span_of_view(values), width, most)
    raise_fault(fault)
    if are_moves:
        spell_words(&texts.column, &words.column)
    return export_column(&indexes.column), export_column(&texts.column if are_moves else &words.column)


def index_page(bytes levels not None, const int32_t[::1] indexes not None, size_t bits):
    cdef size_t groups = group_count(indexes.shape[0])
    cdef OwnedColumn page = OwnedColumn()
    cdef uint8_t* out
    if not 1 <= bits <= 32 or not groups:
        raise ValueError("a page needs indexes, of 1 to 32 bits")
    if not reserve_text(&page.column, len(levels) + 1 + VARINT_SIZE + groups * bits + GROUP_ROOM):
        raise MemoryError()
    put_record(&page.column, <const char*>levels, len(levels))
    with nogil:
        page.column.text[page.column.text_size] = bits
        out = write_varint(page.column.text + page.column.text_size + 1, groups << 1 | 1)  # one run, of packed groups
        pack_indexes(out, <const uint32_t*>&indexes[0], indexes.shape[0], bits)
    page.column.text_size = out + groups * bits - page.column.text
    return export_records(&page.column)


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
    cdef OwnedColumn page = OwnedColumn()
    reserve_records(&page.column, b"", &texts.view)
    page.column.text_size = write_records(page.column.text, &texts.view) - page.column.text
    return export_records(&page.column)


def fen_page(bytes levels not None, BorrowedStrings fens not None):
    cdef OwnedColumn plain = OwnedColumn(), page = OwnedColumn()
    # At worst a record of four bytes becomes a copy and a literal, which take seven.
    if not reserve_text(&page.column, 2 * reserve_records(&plain.column, levels, &fens.view)):
        raise MemoryError()
    cdef uint8_t* start = plain.column.text
    cdef uint8_t* first = start + plain.column.text_size
    cdef uint8_t* end
    with nogil:
        end = write_records(first, &fens.view)
        memset(end, 0, 2 * SNAPPY_SLACK)
        page.column.text_size = compress_records(page.column.text, span(start, end), first) - page.column.text
    return end - start, export_records(&page.column)
