# Numbers in LEB128: seven bits a byte, the lowest first.

cdef enum:
    VARINT_SIZE = 10


cdef inline uint8_t* write_varint(uint8_t* out, uint64_t number) noexcept nogil:
    """Write the number and return its end.

    This may write eight bytes. Whether a number takes one or two cannot be predicted, so that takes no branch.
    """
    cdef uint64_t is_long = (number + 0x3F80) >> 14
    if likely(number < 0x4000):
        store64(out, number + (number & 0x3F80) + (is_long << 7))
        return out + 1 + is_long
    while number >= 0x80:
        out[0] = number | 0x80
        out += 1
        number >>= 7
    out[0] = number
    return out + 1


cdef inline int64_t read_varint(Span* blob) noexcept nogil:
    """Step over a number and return it; -1 if the blob ends first, or the number has more than 49 bits."""
    cdef int64_t number = 0
    cdef int shift = 0
    while blob.start < blob.end and shift < 49:
        number |= <int64_t>(blob.start[0] & 0x7F) << shift
        shift += 7
        blob.start += 1
        if blob.start[-1] < 0x80:
            return number
    return -1
