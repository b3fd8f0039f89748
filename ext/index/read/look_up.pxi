# Looking a position up in a run. The key only names candidates: each is confirmed on the board.
#
# The games of a list were proved to share their position when it was written, so one of them stands for all.

cdef struct Hits:  # each game's first arrival, in order of game: in one list, or else in `entries`
    Postings postings
    Column entries
    Column incoming  # entries that are about to be merged into those


cdef void declare_hits(Hits* hits) noexcept nogil:
    declare_text(&hits.entries, b"")
    declare_text(&hits.incoming, b"")
    hits.postings.first = hits.postings.end = 0


cdef void release_hits(Hits* hits) noexcept nogil:
    release(&hits.entries)
    release(&hits.incoming)


cdef inline bint hits_lack_memory(const Hits* hits) noexcept nogil:
    return hits.entries.out_of_memory or hits.incoming.out_of_memory


cdef inline bint is_one_list(const Hits* hits) noexcept nogil:
    return hits.postings.first < hits.postings.end


cdef inline uint64_t hit_count(const Hits* hits) noexcept nogil:
    return hits.postings.end - hits.postings.first + hits.entries.text_size // sizeof(Entry)


cdef bint read_hits(Entry* entries, const Hits* hits, const RunView* run, uint64_t first, size_t count) noexcept nogil:
    """Read some of the hits, which must exist, and return false if one is damaged."""
    if is_one_list(hits):
        return read_postings(entries, &hits.postings, run, hits.postings.first + first, count)
    if count:
        memcpy(entries, hits.entries.text + first * sizeof(Entry), count * sizeof(Entry))
    return True


cdef bint put_postings(Column* entries, const Postings* postings, const RunView* run) noexcept nogil:
    """Read a whole list into an empty column."""
    cdef size_t count = postings.end - postings.first
    if not reserve_text(entries, count * sizeof(Entry)):
        return False
    entries.text_size = count * sizeof(Entry)
    return read_postings(<Entry*>entries.text, postings, run, postings.first, count)


cdef inline uint64_t arrival_order(Entry entry) noexcept nogil:
    return <uint64_t>entry.game << 16 | entry.ply


cdef bint merge_incoming(Hits* hits, const RunView* run) noexcept nogil:
    """Merge the incoming entries into the hits. A game that is in both keeps its earlier arrival."""
    if is_one_list(hits) and not put_postings(&hits.entries, &hits.postings, run):
        return False
    hits.postings.first = hits.postings.end = 0
    cdef size_t own = hits.entries.text_size // sizeof(Entry)
    cdef size_t other = hits.incoming.text_size // sizeof(Entry)
    cdef size_t total = own + other
    cdef size_t kept = 1
    cdef size_t index
    if not reserve_text(&hits.entries, total * sizeof(Entry)):
        return False
    cdef Entry* entries = <Entry*>hits.entries.text
    cdef const Entry* incoming = <const Entry*>hits.incoming.text
    while other:
        if own and arrival_order(entries[own - 1]) > arrival_order(incoming[other - 1]):
            own -= 1
            entries[own + other] = entries[own]
        else:
            other -= 1
            entries[own + other] = incoming[other]
    for index in range(1, total):
        entries[kept] = entries[index]
        kept += entries[kept].game != entries[kept - 1].game
    hits.entries.text_size, hits.incoming.text_size = kept * sizeof(Entry), 0
    return True


cdef bint add_list(Hits* hits, const RunView* run, ListHeader header, const WantedPosition* wanted) noexcept nogil:
    """Add a list to the hits if its position is wanted. Return false if there is damage, or no memory."""
    cdef Postings postings
    cdef Replay game
    cdef Entry first
    if not open_postings(&postings, run, header):
        return False
    if postings.first == postings.end:
        return True
    if not read_postings(&first, &postings, run, postings.first, 1):
        return False
    if not open_replay(&game, fetch_game(run, first.game)) or not play_stored_to(&game, first.ply):
        return False
    if not is_wanted_position(&game.board, wanted):
        return True
    if hit_count(hits):
        return put_postings(&hits.incoming, &postings, run) and merge_incoming(hits, run)
    hits.postings = postings
    return True


cdef bint add_rare_entries(
    Hits* hits, const RunView* run, Block block, uint32_t key, const WantedPosition* wanted
) noexcept nogil:
    cdef unsigned int gap_bits = run.footer.gap_bits
    cdef unsigned int game_bits = bits_to_number(run.footer.games)
    cdef Move following
    cdef Entry entry
    cdef int ply
    while block.entries_left and block.key <= key:
        if not read_rare_entry(&block, gap_bits, game_bits):
            return False
        if unlikely(block.key == key) and run.first_game <= block.game < run.end_game:
            ply = first_arrival(fetch_game(run, block.game), wanted, &following)
            if ply == DAMAGED:
                return False
            if ply != NOT_FOUND:
                entry = Entry(block.game, ply, move_code(following))
                put_record(&hits.incoming, &entry, sizeof(Entry))
    return hits.incoming.text_size == 0 or merge_incoming(hits, run)


cdef bint look_up(Hits* hits, const RunView* run, const WantedPosition* wanted) noexcept nogil:
    """Fill the hits afresh. Return false if the run or a game is damaged, or if `hits_lack_memory`."""
    cdef uint32_t key = short_key(wanted.board.placement_key, run.footer.key_bits)
    cdef Block block
    cdef size_t number
    hits.postings.first = hits.postings.end = hits.entries.text_size = hits.incoming.text_size = 0
    if not open_block(&block, run, key >> (KEY_BITS - run.footer.slot_bits)):
        return False
    for number in range(block.lists):
        if header_in(&block, number).key == key and not add_list(hits, run, header_in(&block, number), wanted):
            return False
    if is_one_list(hits) and is_one_position(wanted):  # a position that has a list has no rare entry
        return True
    return add_rare_entries(hits, run, block, key, wanted) and not hits_lack_memory(hits)
