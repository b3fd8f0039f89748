# Writing Snappy's format: runs of literal bytes, each followed by a copy of bytes that came before.

cdef enum:
    LONGEST_COPY = 64
    SHORTEST_USEFUL_COPY = 4
    FURTHEST_COPY = 255  # so that the distance is in the second byte of either form of copy
    SHORT_LITERAL = 32
    SNAPPY_SLACK = 64  # the most bytes that are loaded or stored past an end

cdef struct Snappy:
    uint8_t* out
    Cursor done  # the first byte of the input that is not yet written

# By the length of the copy. That of none takes no bytes.
cdef uint8_t COPY_TAGS[LONGEST_COPY + 1]
cdef uint8_t COPY_SIZES[LONGEST_COPY + 1]


cdef void init_copy_forms() noexcept nogil:
    cdef int length
    for length in range(1, LONGEST_COPY + 1):
        if 4 <= length < 12:
            COPY_TAGS[length], COPY_SIZES[length] = 1 | (length - 4) << 2, 2
        else:
            COPY_TAGS[length], COPY_SIZES[length] = 2 | (length - 1) << 2, 3


cdef uint8_t* write_long_literal(uint8_t* out, Cursor start, size_t size) noexcept nogil:
    store64(out, 63 << 2 | (size - 1) << 8)
    memcpy(out + 5, start, size)
    return out + 5 + size


cdef inline void write_literal(Snappy* snappy, Cursor end) noexcept nogil:
    cdef size_t size = end - snappy.done
    if unlikely(size > SHORT_LITERAL):
        snappy.out = write_long_literal(snappy.out, snappy.done, size)
    else:
        snappy.out[0] = (size - 1) << 2
        memcpy(snappy.out + 1, snappy.done, SHORT_LITERAL)
        snappy.out += size + (size > 0)
    snappy.done = end


cdef inline void write_copy(Snappy* snappy, Cursor start, Cursor end, size_t distance) noexcept nogil:
    """Write a copy, and the literal before it. The bytes must repeat those `distance` before them."""
    write_literal(snappy, start)
    store64(snappy.out, COPY_TAGS[end - start] | distance << 8)
    snappy.out += COPY_SIZES[end - start]
    snappy.done = end


cdef inline void write_useful_copy(Snappy* snappy, Cursor start, Cursor end, size_t distance) noexcept nogil:
    """Write a copy unless it is too short. That cannot be predicted, so it takes no branch."""
    cdef Py_ssize_t mask = -<Py_ssize_t>(end - start >= SHORTEST_USEFUL_COPY)
    cdef Cursor done = snappy.done
    write_copy(snappy, done + ((start - done) & mask), done + ((end - done) & mask), distance)
