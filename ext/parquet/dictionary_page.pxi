# The values of a Parquet page that goes with a dictionary.

cdef void pack_indexes(uint8_t* out, const uint32_t* indexes, size_t count, size_t bits) noexcept nogil:
    cdef size_t whole = count - count % GROUP_SIZE
    cdef uint32_t last[GROUP_SIZE]
    cdef uint16_t narrowed
    cdef size_t row
    if bits == 8:  # whole bytes take vector instructions
        for row in range(whole):
            out[row] = indexes[row]
    elif bits == 16:
        for row in range(whole):
            narrowed = indexes[row]
            memcpy(out + 2 * row, &narrowed, 2)
    else:
        for row in range(whole // GROUP_SIZE):
            pack_group(out + row * bits, indexes + row * GROUP_SIZE, bits)
    memset(last, 0, sizeof(last))
    memcpy(last, indexes + whole, (count - whole) * sizeof(uint32_t))
    pack_group(out + whole // GROUP_SIZE * bits, last, bits)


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
