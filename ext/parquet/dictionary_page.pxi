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
