# Sorting entries by key, keeping equal keys in the order that they came in.
#
# Keys are evenly spread. So entries go straight into buckets by their top bits, each small enough for the
# cache; two counting passes order a bucket by the next bits; and little is left for insertion to do.

cdef enum:
    BUCKET_BITS = 8
    BUCKETS = 1 << BUCKET_BITS
    DIGIT_BITS = 10
    DIGITS = 1 << DIGIT_BITS
    PAGE_ENTRIES = 255

cdef struct EntryPage:
    EntryPage* next
    Entry entries[PAGE_ENTRIES]

cdef struct Bucket:
    EntryPage* first
    EntryPage* last
    size_t pages

cdef struct FreeSlots:  # on a bucket's last page
    Entry* next
    Entry* end

cdef struct Sorter:
    FreeSlots free_slots[BUCKETS]  # apart from the buckets, so that adding an entry touches little memory
    Bucket buckets[BUCKETS]
    EntryPage* spare  # emptied pages, kept because fresh memory costs more to touch than to sort
    uint8_t* scratch
    size_t scratch_entries
    bint out_of_memory


cdef bint add_page(Sorter* sorter, size_t index) noexcept nogil:
    cdef Bucket* bucket = &sorter.buckets[index]
    cdef EntryPage* page = sorter.spare if sorter.spare else <EntryPage*>malloc(sizeof(EntryPage))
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
    sorter.free_slots[index] = FreeSlots(&page.entries[0], &page.entries[0] + PAGE_ENTRIES)
    if sorter.spare:
        prefetch(sorter.spare)
    return True


cdef inline uint64_t entry_place(uint32_t game, size_t ply) noexcept nogil:
    """Return a game and a ply as they lie in an Entry's second word."""
    return game | <uint64_t>ply << 32


cdef inline void add_entry(Sorter* sorter, uint64_t key, uint64_t place, uint64_t move) noexcept nogil:
    cdef FreeSlots* slots = &sorter.free_slots[key >> (64 - BUCKET_BITS)]
    if unlikely(slots.next == slots.end) and not add_page(sorter, key >> (64 - BUCKET_BITS)):
        return
    cdef Entry* slot = slots.next
    slots.next = slot + 1
    slot.key = index_key(key)
    store64(&slot.game, place | move << 48)
    prefetch(<const void*>(<size_t>slot + 64))  # the processor cannot follow so many streams


cdef inline size_t bucket_size(const Sorter* sorter, size_t index) noexcept nogil:
    return sorter.buckets[index].pages * PAGE_ENTRIES - (sorter.free_slots[index].end - sorter.free_slots[index].next)


cdef inline size_t entries_on(const EntryPage* page, const FreeSlots* slots) noexcept nogil:
    return PAGE_ENTRIES if page.next else slots.next - &page.entries[0]


cdef void empty_bucket(Sorter* sorter, size_t index) noexcept nogil:
    cdef Bucket* bucket = &sorter.buckets[index]
    if bucket.last:
        bucket.last.next = sorter.spare
        sorter.spare = bucket.first
    memset(bucket, 0, sizeof(Bucket))
    sorter.free_slots[index] = FreeSlots(NULL, NULL)


cdef void release_sorter(Sorter* sorter) noexcept nogil:
    cdef EntryPage* page
    cdef int index
    for index in range(BUCKETS):
        empty_bucket(sorter, index)
    while sorter.spare:
        page = sorter.spare
        sorter.spare = page.next
        free(page)
    free(sorter.scratch)


cdef inline size_t digit_of(uint64_t key, int place) noexcept nogil:
    """Return a digit of the key. Place 1 is just below the bucket's bits, and place 2 below that."""
    return key >> (64 - BUCKET_BITS - place * DIGIT_BITS) & (DIGITS - 1)


cdef inline void counts_to_starts(uint32_t* counts) noexcept nogil:
    cdef uint32_t total = 0
    cdef int digit
    for digit in range(DIGITS):
        counts[digit], total = total, total + counts[digit]


cdef int compare_entries(const void* left_entry, const void* right_entry) noexcept nogil:
    cdef const Entry* left = <const Entry*>left_entry
    cdef const Entry* right = <const Entry*>right_entry
    if left.key != right.key:
        return -1 if left.key < right.key else 1
    if left.game != right.game:
        return -1 if left.game < right.game else 1
    return left.ply - right.ply


cdef void finish_sorting(Entry* entries, size_t size) noexcept nogil:
    cdef size_t shifts = 0
    cdef size_t index, slot
    cdef Entry entry
    for index in range(1, size):
        if likely(entries[index - 1].key <= entries[index].key):
            continue
        entry = entries[index]
        slot = index
        while slot and entries[slot - 1].key > entry.key:
            entries[slot] = entries[slot - 1]
            slot -= 1
        entries[slot] = entry
        shifts += index - slot
        if shifts > 8 * size:  # two popular keys share their top bits, and insertion would be quadratic
            qsort(entries, size, sizeof(Entry), compare_entries)
            return


cdef const Entry* sort_bucket(Sorter* sorter, size_t number) noexcept nogil:
    """Return the bucket's entries in order, good until the next call; NULL without memory."""
    cdef const Bucket* bucket = &sorter.buckets[number]
    cdef size_t size = bucket_size(sorter, number)
    cdef uint32_t high[DIGITS]
    cdef uint32_t low[DIGITS]
    cdef const EntryPage* page = bucket.first
    cdef size_t index, digit
    if size >= sorter.scratch_entries:
        if not resize(&sorter.scratch, 2 * (size + 1) * sizeof(Entry)):
            return NULL
        sorter.scratch_entries = size + 1
    cdef Entry* entries = <Entry*>sorter.scratch
    cdef Entry* halfway = entries + size
    memset(high, 0, sizeof(high))
    memset(low, 0, sizeof(low))
    while page:
        for index in range(entries_on(page, &sorter.free_slots[number])):
            prefetch(<const void*>(<size_t>page.next + index * sizeof(Entry)))
            high[digit_of(page.entries[index].key, 1)] += 1
            low[digit_of(page.entries[index].key, 2)] += 1
        page = page.next
    counts_to_starts(high)
    counts_to_starts(low)
    page = bucket.first
    while page:
        for index in range(entries_on(page, &sorter.free_slots[number])):
            digit = digit_of(page.entries[index].key, 2)
            halfway[low[digit]] = page.entries[index]
            low[digit] += 1
        page = page.next
    for index in range(size):
        digit = digit_of(halfway[index].key, 1)
        entries[high[digit]] = halfway[index]
        high[digit] += 1
    finish_sorting(entries, size)
    return entries
