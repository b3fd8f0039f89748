# A list of tags in the order that they were added, with each name once in any case.

cdef enum:
    # Each stored tag may leave an original beside it, and a few tags are added.
    MAX_LISTED_TAGS = 2 * MAX_TAGS + 32
    TAG_LIST_SLOTS = 4096

cdef struct ListedTag:
    Span name
    Span value
    bint is_left_out
    bint is_original  # it keeps a value that had to change

cdef struct TagList:
    size_t size
    ListedTag tags[MAX_LISTED_TAGS]
    uint16_t slots[TAG_LIST_SLOTS]  # an open hash table: 0, or one more than a tag's index


cdef uint16_t* slot_of_name(TagList* listed, Span name) noexcept nogil:
    """Return the slot that has the name, or the free one where it belongs."""
    cdef size_t slot = 0
    cdef size_t index
    for index in range(size_of(name)):
        slot = 31 * slot + (name.start[index] | 32)
    while True:
        slot %= TAG_LIST_SLOTS
        if not listed.slots[slot] or same_text_any_case(listed.tags[listed.slots[slot] - 1].name, name):
            return &listed.slots[slot]
        slot += 1


cdef inline ListedTag* find_tag(TagList* listed, Span name) noexcept nogil:
    """Return the tag with this name in any case, or NULL."""
    cdef uint16_t place = slot_of_name(listed, name)[0]
    return &listed.tags[place - 1] if place else NULL


cdef ListedTag* find_or_add_tag(TagList* listed, Span name) noexcept nogil:
    """Return the tag with this name, adding it with an empty value if need be. The list must have room."""
    cdef uint16_t* slot = slot_of_name(listed, name)
    if not slot[0]:
        listed.tags[listed.size] = ListedTag(name, span_of(b""), False, False)
        listed.size += 1
        slot[0] = listed.size
    return &listed.tags[slot[0] - 1]


cdef int compare_names(const void* left, const void* right) noexcept nogil:
    """Order two tags by their names in ASCII, for qsort."""
    cdef Span one = (<const ListedTag*>left).name
    cdef Span other = (<const ListedTag*>right).name
    return memcmp(one.start, other.start, min(size_of(one), size_of(other))) or <int>(size_of(one) - size_of(other))
