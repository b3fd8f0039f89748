# Sorting the positions of games by key, keeping equal keys in the order that they came in.
#
# Keys are evenly spread. So positions go straight into buckets by their top bits, each small enough for the cache,
# and two counting passes order a bucket by the other bits.

ctypedef uint64_t Occurrence  # a position in a game: from the top, its key, the game's number and the ply

cdef enum:
    PLY_BITS = 15
    KEY_SHIFT = PLY_BITS + MAX_GAME_BITS
    BUCKET_BITS = MIN_SLOT_BITS  # so that no slot is in two buckets
    BUCKETS = 1 << BUCKET_BITS
    DIGIT_BITS = (KEY_BITS - BUCKET_BITS) // 2
    DIGITS = 1 << DIGIT_BITS
    PAGE_OCCURRENCES = 504
    MAX_SORTED_BY_INSERTION = 48
    # A count cannot be loaded until the processor knows where each earlier store goes, and that depends on the count
    # before. So places are taken for several occurrences, and only then are those stored.
    STRIDE = 8

cdef struct Page:
    Page* next
    Occurrence occurrences[PAGE_OCCURRENCES]

cdef struct Bucket:
    Page* first
    Page* last
    size_t pages

cdef struct FreeRoom:  # on a bucket's last page
    Occurrence* next
    Occurrence* end

cdef struct Sorter:
    FreeRoom rooms[BUCKETS]  # apart from the buckets, so that adding a position touches little memory
    Bucket buckets[BUCKETS]
    Page* spare  # emptied pages, kept because fresh memory costs more to touch than to sort
    uint8_t* scratch
    size_t scratch_occurrences
    bint out_of_memory
    Occurrence lost  # where one goes for which there is no memory


cdef inline uint32_t key_in(Occurrence occurrence) noexcept nogil:
    return occurrence >> KEY_SHIFT


cdef inline uint32_t game_in(Occurrence occurrence) noexcept nogil:
    return bit_field(occurrence, PLY_BITS, KEY_SHIFT)


cdef inline uint32_t ply_in(Occurrence occurrence) noexcept nogil:
    return bit_field(occurrence, 0, PLY_BITS)


cdef inline size_t bucket_of(Occurrence occurrence) noexcept nogil:
    return occurrence >> (64 - BUCKET_BITS)


cdef bint add_page(Sorter* sorter, size_t index) noexcept nogil:
    cdef Bucket* bucket = &sorter.buckets[index]
    cdef Page* page = sorter.spare if sorter.spare else <Page*>malloc(sizeof(Page))
    if page == NULL:
        sorter.out_of_memory = True
        return False
    if sorter.spare:
        sorter.spare = page.next
    page.next = NULL
    if bucket.last:
        bucket.last.next = page
    else:
        bucket.first = page
    bucket.last = page
    bucket.pages += 1
    sorter.rooms[index] = FreeRoom(&page.occurrences[0], &page.occurrences[0] + PAGE_OCCURRENCES)
    if sorter.spare:
        prefetch(sorter.spare)
    return True


cdef inline Occurrence* take_place(Sorter* sorter, Occurrence occurrence) noexcept nogil:
    cdef FreeRoom* room = &sorter.rooms[bucket_of(occurrence)]
    if unlikely(room.next == room.end) and not add_page(sorter, bucket_of(occurrence)):
        return &sorter.lost
    room.next += 1
    return room.next - 1


cdef void add_occurrences(Sorter* sorter, const Occurrence* occurrences, size_t count) noexcept nogil:
    cdef const Occurrence* end = occurrences + count
    cdef Occurrence* places[STRIDE]
    cdef size_t index
    while end - occurrences >= STRIDE:
        for index in range(STRIDE):
            places[index] = take_place(sorter, occurrences[index])
        for index in range(STRIDE):
            places[index][0] = occurrences[index]
            prefetch(<const void*>(<size_t>places[index] + 64))  # the processor cannot follow so many streams
        occurrences += STRIDE
    for index in range(<size_t>(end - occurrences)):
        take_place(sorter, occurrences[index])[0] = occurrences[index]


cdef inline size_t bucket_size(const Sorter* sorter, size_t index) noexcept nogil:
    return sorter.buckets[index].pages * PAGE_OCCURRENCES - (sorter.rooms[index].end - sorter.rooms[index].next)


cdef inline size_t occurrences_on(const Page* page, const FreeRoom* room) noexcept nogil:
    return PAGE_OCCURRENCES if page.next else room.next - &page.occurrences[0]


cdef void empty_bucket(Sorter* sorter, size_t index) noexcept nogil:
    cdef Bucket* bucket = &sorter.buckets[index]
    if bucket.last:
        bucket.last.next = sorter.spare
        sorter.spare = bucket.first
    memset(bucket, 0, sizeof(Bucket))
    sorter.rooms[index] = FreeRoom(NULL, NULL)


cdef void release_sorter(Sorter* sorter) noexcept nogil:
    cdef Page* page
    cdef int index
    for index in range(BUCKETS):
        empty_bucket(sorter, index)
    while sorter.spare:
        page = sorter.spare
        sorter.spare = page.next
        free(page)
    free(sorter.scratch)


cdef inline size_t digit_of(Occurrence occurrence, int shift) noexcept nogil:
    return occurrence >> shift & (DIGITS - 1)


cdef inline void counts_to_starts(uint32_t* counts) noexcept nogil:
    cdef uint32_t total = 0
    cdef int digit
    for digit in range(DIGITS):
        counts[digit], total = total, total + counts[digit]


cdef void sort_by_insertion(Occurrence* ordered, const Occurrence* unordered, size_t size) noexcept nogil:
    cdef size_t index, place
    for index in range(size):
        place = index
        while place and ordered[place - 1] > unordered[index]:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = unordered[index]


cdef inline void spread_by_digit(
    Occurrence* out, uint32_t* starts, const Occurrence* occurrences, size_t count, int shift
) noexcept nogil:
    cdef const Occurrence* end = occurrences + count
    cdef uint32_t places[STRIDE]
    cdef size_t index
    while end - occurrences >= STRIDE:
        for index in range(STRIDE):
            places[index] = starts[digit_of(occurrences[index], shift)]
            starts[digit_of(occurrences[index], shift)] = places[index] + 1
        for index in range(STRIDE):
            out[places[index]] = occurrences[index]
        occurrences += STRIDE
    for index in range(<size_t>(end - occurrences)):
        out[starts[digit_of(occurrences[index], shift)]] = occurrences[index]
        starts[digit_of(occurrences[index], shift)] += 1


cdef void sort_by_digits(Occurrence* ordered, const Page* first, const FreeRoom* room, size_t size) noexcept nogil:
    """`ordered` must have room for twice the size."""
    cdef Occurrence* halfway = ordered + size
    cdef uint32_t high[DIGITS]
    cdef uint32_t low[DIGITS]
    cdef const Page* page = first
    cdef Occurrence occurrence
    cdef size_t index
    memset(high, 0, sizeof(high))
    memset(low, 0, sizeof(low))
    while page:
        for index in range(occurrences_on(page, room)):
            prefetch(<const void*>(<size_t>page.next + index * sizeof(Occurrence)))
            occurrence = page.occurrences[index]
            high[digit_of(occurrence, KEY_SHIFT + DIGIT_BITS)] += 1
            low[digit_of(occurrence, KEY_SHIFT)] += 1
        page = page.next
    counts_to_starts(high)
    counts_to_starts(low)
    page = first
    while page:
        spread_by_digit(halfway, low, page.occurrences, occurrences_on(page, room), KEY_SHIFT)
        page = page.next
    spread_by_digit(ordered, high, halfway, size, KEY_SHIFT + DIGIT_BITS)


cdef Occurrence* sort_bucket(Sorter* sorter, size_t index) noexcept nogil:
    """Return what a bucket has, in order and good until the next call; NULL without memory."""
    cdef size_t size = bucket_size(sorter, index)
    if size >= sorter.scratch_occurrences:
        if not resize(&sorter.scratch, 2 * (size + 1) * sizeof(Occurrence)):
            sorter.out_of_memory = True
            return NULL
        sorter.scratch_occurrences = size + 1
    cdef Occurrence* ordered = <Occurrence*>sorter.scratch
    if size > MAX_SORTED_BY_INSERTION:
        sort_by_digits(ordered, sorter.buckets[index].first, &sorter.rooms[index], size)
    elif size:
        sort_by_insertion(ordered, sorter.buckets[index].first.occurrences, size)
    return ordered
