# The values of a Parquet page that goes with a dictionary.

cdef void write_bit_packed(uint8_t* out, const int32_t* indexes, size_t count, size_t bits) noexcept nogil:
    """From the low bit up. May store eight bytes past the end."""
    cdef uint64_t waiting = 0
    cdef size_t waiting_bits = 0
    cdef uint16_t narrowed
    cdef size_t row
    if bits == 8:  # whole bytes take vector instructions
        for row in range(count):
            out[row] = indexes[row]
    elif bits == 16:
        for row in range(count):
            narrowed = indexes[row]
            memcpy(out + 2 * row, &narrowed, 2)
    else:
        for row in range(count):
            waiting |= <uint64_t><uint32_t>indexes[row] << waiting_bits
            waiting_bits += bits
            store64(out, waiting)
            out += waiting_bits // 8
            waiting >>= waiting_bits & 56
            waiting_bits %= 8


def index_page(bytes levels not None, const int32_t[::1] indexes not None, size_t bits):
    cdef size_t groups = (indexes.shape[0] + 7) // 8
    cdef Column page
    cdef uint8_t* out
    cdef uint8_t* end
    if not 1 <= bits <= 32 or not groups:
        raise ValueError("a page needs indexes, of 1 to 32 bits")
    declare_text(&page, b"page")
    if not reserve_text(&page, len(levels) + 1 + VARINT_SIZE + groups * bits + 16):
        raise MemoryError()
    put_record(&page, <const char*>levels, len(levels))
    with nogil:
        page.text[page.text_size] = bits
        out = write_varint(page.text + page.text_size + 1, groups << 1 | 1)  # one run, in groups of eight
        end = out + groups * bits
        memset(end - bits, 0, bits)
        write_bit_packed(out, &indexes[0], indexes.shape[0], bits)
    page.text_size = end - page.text
    return export_records(&page)
