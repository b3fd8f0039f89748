# Sorting entries by key, keeping equal keys in the order that they came in.
#
# Keys are evenly spread. So entries go straight into buckets by their top bits, each small enough for the
# cache; two counting passes order a bucket by the next bits; and little is left for insertion to do.

from libc.stdlib cimport qsort

cdef enum:
    BUCKET_BITS = 8
    BUCKETS = 1 << BUCKET_BITS
    DIGIT_BITS = 10
    DIGITS = 1 << DIGIT_BITS
    PAGE_ENTRIES = 255

cdef struct Page:
    Page* next
    Entry entries[PAGE_ENTRIES]

cdef struct Bucket:
    Page* first
    Page* last
    size_t pages
    size_t free  # entries that the last page has room for

cdef struct Sorter:
    Bucket buckets[BUCKETS]
    Page* spare  # emptied pages, kept because fresh memory costs more to touch than to sort
    uint8_t* scratch
    size_t scratch_entries
    bint out_of_memory


cdef bint add_page(Sorter* sorter, Bucket* bucket) noexcept nogil:
    cdef Page* page = sorter.spare if sorter.spare else <Page*>malloc(sizeof(Page))
    if page == NULL:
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
    bucket.free = PAGE_ENTRIES
    return True


cdef inline void add_entry(Sorter* sorter, Entry entry) noexcept nogil:
    cdef Bucket* bucket = &sorter.buckets[entry.key >> (64 - BUCKET_BITS)]
    if unlikely(bucket.free == 0) and not add_page(sorter, bucket):
        sorter.out_of_memory = True
        return
    cdef Entry* slot = &bucket.last.entries[PAGE_ENTRIES - bucket.free]
    slot[0] = entry
    prefetch(<const void*>(<size_t>slot + 64))  # the processor cannot follow so many streams
    bucket.free -= 1


cdef inline size_t bucket_size(const Bucket* bucket) noexcept nogil:
    return bucket.pages * PAGE_ENTRIES - bucket.free


cdef inline size_t entries_on(const Page* page, const Bucket* bucket) noexcept nogil:
    return PAGE_ENTRIES if page.next else PAGE_ENTRIES - bucket.free


cdef void empty_bucket(Sorter* sorter, Bucket* bucket) noexcept nogil:
    if bucket.last:
        bucket.last.next = sorter.spare
        sorter.spare = bucket.first
    memset(bucket, 0, sizeof(Bucket))


cdef void release_sorter(Sorter* sorter) noexcept nogil:
    cdef Page* page
    cdef int index
    for index in range(BUCKETS):
        empty_bucket(sorter, &sorter.buckets[index])
    while sorter.spare:
        page = sorter.spare
        sorter.spare = page.next
        free(page)
    free(sorter.scratch)


cdef inline size_t digit_of(uint64_t key, int place) noexcept nogil:
    """Place 1 is just below the bucket's bits, and place 2 below that."""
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


cdef const Entry* sort_bucket(Sorter* sorter, const Bucket* bucket) noexcept nogil:
    """The bucket's entries in order, good until the next call; NULL without memory."""
    cdef size_t size = bucket_size(bucket)
    cdef uint32_t high[DIGITS]
    cdef uint32_t low[DIGITS]
    cdef const Page* page = bucket.first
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
        for index in range(entries_on(page, bucket)):
            prefetch(<const void*>(<size_t>page.next + index * sizeof(Entry)))
            high[digit_of(page.entries[index].key, 1)] += 1
            low[digit_of(page.entries[index].key, 2)] += 1
        page = page.next
    counts_to_starts(high)
    counts_to_starts(low)
    page = bucket.first
    while page:
        for index in range(entries_on(page, bucket)):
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
