# Single bits, bit fields, hashing, and bit-packing.

cdef enum:
    # Numbers are packed eight at a time, from the low bit up, so a group takes as many bytes as a number has bits.
    GROUP_SIZE = 8
    GROUP_ROOM = 32 + 8  # the most bytes that are loaded or stored for one group


cdef inline uint64_t bit(size_t index) noexcept nogil:
    return (<uint64_t>1) << index


cdef inline uint64_t bit_field(uint64_t word, int start, int end) noexcept nogil:
    return word >> start & (bit(end - start) - 1)


cdef inline uint64_t mix64(uint64_t key, uint64_t word) noexcept nogil:
    """Mix a word into a hash. Databases store these hashes, so this must never change."""
    key = (key ^ word) * 0x9E3779B97F4A7C15ULL
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 32


cdef inline size_t group_count(size_t numbers) noexcept nogil:
    return (numbers + GROUP_SIZE - 1) // GROUP_SIZE


cdef void pack_wide_group(uint8_t* out, const uint32_t* numbers, size_t bits) noexcept nogil:
    cdef uint64_t waiting = 0
    cdef size_t waiting_bits = 0
    cdef size_t index
    for index in range(GROUP_SIZE):
        waiting |= <uint64_t>numbers[index] << waiting_bits
        waiting_bits += bits
        store64(out, waiting)
        out += waiting_bits // 8
        waiting >>= waiting_bits & 56
        waiting_bits %= 8


cdef inline uint64_t four_joined(const uint32_t* numbers, size_t bits) noexcept nogil:
    return numbers[0] | numbers[1] << bits | <uint64_t>(numbers[2] | numbers[3] << bits) << 2 * bits


cdef inline void pack_group(uint8_t* out, const uint32_t* numbers, size_t bits) noexcept nogil:
    cdef uint64_t first_half
    if unlikely(bits > 15):
        pack_wide_group(out, numbers, bits)
        return
    first_half = four_joined(numbers, bits)
    store64(out, first_half)
    store64(out + bits // 2, first_half >> (4 * bits & 56) | four_joined(numbers + 4, bits) << (4 * bits & 7))


cdef inline void unpack_group(uint32_t* numbers, Cursor at, size_t bits) noexcept nogil:
    cdef size_t index
    for index in range(GROUP_SIZE):
        numbers[index] = load64(at + index * bits // 8) >> (index * bits % 8) & bit(bits) - 1


cdef size_t first_at_least(const int64_t* numbers, size_t count, int64_t least) noexcept nogil:
    """Return where a number stands, or would, among some that rise."""
    cdef size_t first = 0
    cdef size_t middle
    while first < count:
        middle = (first + count) // 2
        first, count = (middle + 1, count) if numbers[middle] < least else (first, middle)
    return first
