# Which of some samples are given out, and in what order. An *order* is an array of their places.

cdef enum:
    SAMPLES_AHEAD = 16  # how far ahead to fetch what lies anywhere in memory


cdef void shuffle_order(uint32_t* order, size_t count, uint64_t seed) noexcept nogil:
    """Shuffle by Fisher and Yates. numpy's generators would do, but may change with its version."""
    cdef size_t index, other
    for index in range(1, count):
        other = (mix64(seed, index) >> 32) * (index + 1) >> 32
        order[index], order[other] = order[other], order[index]


cdef inline uint64_t position_hash(const SamplePosition* position) noexcept nogil:
    cdef uint64_t key = mix64(mix64(0, position.black), position.role_bits[0])
    return mix64(mix64(mix64(key, position.role_bits[1]), position.role_bits[2]), load64(position.castling_files))


cdef size_t list_first_samples(
    uint32_t* order, uint64_t* hashes, const Sample* samples, size_t count, uint64_t shard, uint64_t shards,
    uint32_t* slots, size_t slot_count,
) noexcept nogil:
    """List the first sample of each position that is the shard's, with the position's hash. Return how many there are.

    `slots` must be zeros, whose number is a power of two and more than `count`.
    """
    cdef size_t found = 0
    cdef size_t index, slot
    cdef uint64_t key
    for index in range(count):
        hashes[index] = position_hash(&samples[index].position)
    for index in range(count):
        prefetch(&slots[hashes[min(index + SAMPLES_AHEAD, count - 1)] & slot_count - 1])
        key = hashes[index]
        if (key >> 32) * shards >> 32 != shard:
            continue
        slot = key & slot_count - 1
        while slots[slot] and (
            hashes[slots[slot] - 1] != key
            or memcmp(&samples[order[slots[slot] - 1]].position, &samples[index].position, sizeof(SamplePosition))
        ):
            slot = slot + 1 & slot_count - 1
        if not slots[slot]:
            order[found], hashes[found] = index, key
            found += 1
            slots[slot] = found
    return found
