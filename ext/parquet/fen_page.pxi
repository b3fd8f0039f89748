# A Parquet page of FENs in Snappy. A move changes a rank or two, so what a FEN repeats, and from where, is known
# with no search. Every copy is still checked against the bytes, so any text comes back as it went in.

cdef enum:
    SIZE_BYTES = 4  # before each text
    MAX_PAGE_BYTES = 1 << 30
    USUAL_TEXT_SIZE = 96

cdef struct Record:
    Cursor start
    Cursor tail  # what follows the placement
    Cursor end


cdef inline Record record_at(Cursor start) noexcept nogil:
    cdef Cursor end = start + SIZE_BYTES + <uint32_t>load64(start)
    cdef Cursor near_end = max(start + SIZE_BYTES, end - 32)
    return Record(start, min(end, near_end + lsb(spaces_of_32(near_end) | bit(32))), end)


cdef inline uint64_t changes_of_64(Cursor at, Py_ssize_t distance) noexcept nogil:
    return differences_of_32(at, at - distance) | differences_of_32(at + 32, at + 32 - distance) << 32


cdef inline void copy_between_changes(Snappy* snappy, Cursor limit, size_t first_distance) noexcept nogil:
    """Copy the ranks between those that the move left and reached. The next slash in each FEN lines them up."""
    cdef Cursor at = snappy.done
    cdef size_t slash = lsb(matches_of_32(at, c'/') | bit(31))
    cdef Py_ssize_t distance = first_distance + slash - lsb(matches_of_32(at - first_distance, c'/') | bit(31))
    cdef uint64_t changes = changes_of_64(at, distance)
    cdef Cursor end = min(limit, at + slash + lsb(changes >> slash | bit(32)))
    cdef Cursor start = at + msb((changes & bit(slash) - 1) << 1 | 1)
    write_useful_copy(snappy, start, end if <size_t>(distance - 1) < FURTHEST_COPY else start, distance)


cdef inline void compress_record(Snappy* snappy, Record record, Record last, Record before_last) noexcept nogil:
    cdef size_t distance = record.start - last.start
    cdef Cursor end = min(record.tail, record.start + 1 + lsb(changes_of_64(record.start + 1, distance) | bit(63)))
    write_copy(snappy, record.start + (record.start[0] != last.start[0]), end, distance)

    cdef size_t tail_distance = record.tail - last.tail
    cdef Cursor last_ranks = max(end, record.tail - 63 + msb(changes_of_64(record.tail - 64, tail_distance) | 1))
    copy_between_changes(snappy, last_ranks, distance)
    write_useful_copy(snappy, last_ranks, record.tail, tail_distance)

    # Two plies ago the same side was to move.
    distance = record.tail - before_last.tail
    end = min(record.end, record.tail + lsb(differences_of_32(record.tail, record.tail - distance) | bit(32)))
    write_useful_copy(snappy, record.tail, end, distance)


cdef uint8_t* compress_records(uint8_t* out, Span page, Cursor at) noexcept nogil:
    """Compress a page whose records start at `at`. What comes before them stays literal."""
    cdef Snappy snappy = Snappy(write_varint(out, size_of(page)), page.start)
    cdef Record last = Record(at, at, at)
    cdef Record before_last = last
    cdef Record record
    cdef Cursor first_to_copy = at + FURTHEST_COPY + 2 * SNAPPY_SLACK  # so that no load reaches before the page
    while last.end < page.end:
        record = record_at(last.end)
        if likely(record.start >= first_to_copy and record.tail - before_last.tail <= FURTHEST_COPY):
            compress_record(&snappy, record, last, before_last)
        before_last, last = last, record
    write_literal(&snappy, page.end)
    return snappy.out


cdef uint8_t* write_records(uint8_t* out, const Strings* texts) noexcept nogil:
    """Write Parquet's plain encoding: each text that is not null, after its size."""
    cdef Cursor all_end = texts.text + texts.offsets[texts.first + texts.rows] if texts.rows else NULL
    cdef Span text
    cdef size_t row
    for row in range(texts.rows):
        if is_present(texts, row):
            text = string_at(texts, row)
            store64(out, size_of(text))
            if likely(size_of(text) <= USUAL_TEXT_SIZE and all_end - text.start >= USUAL_TEXT_SIZE):
                memcpy(out + SIZE_BYTES, text.start, USUAL_TEXT_SIZE)
            else:
                memcpy(out + SIZE_BYTES, text.start, size_of(text))
            out += SIZE_BYTES + size_of(text)
    return out
