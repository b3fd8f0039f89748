# A hash of all that a view derives from its games. It is a sum, and does not tell a list from rare entries, so it does
# not depend on how the games are shared out among runs.

cdef struct Digest:
    uint64_t total
    uint32_t* last_keys  # by game, plus 1. A game may reach several positions with one key, which count once


cdef inline void digest_entry(Digest* digest, const RunView* run, uint32_t key, uint32_t game) noexcept nogil:
    if run.first_game <= game < run.end_game and digest.last_keys[game] != key + 1:
        digest.last_keys[game] = key + 1
        digest.total += mix64(key, id_of(run, game) << KEY_BITS)


cdef bint digest_block(Digest* digest, const RunView* run, Block block) noexcept nogil:
    """Add a block's entries and lists, in order of key."""
    cdef unsigned int game_bits = bits_to_number(run.footer.games)
    cdef size_t lists = 0
    cdef Postings postings
    cdef bint has_entry = True
    cdef uint64_t rank
    while has_entry:
        has_entry = block.entries_left > 0
        if has_entry and not read_rare_entry(&block, run.footer.gap_bits, game_bits):
            return False
        while lists < block.lists and (not has_entry or header_in(&block, lists).key <= block.key):
            if not open_postings(&postings, run, header_in(&block, lists)):
                return False
            for rank in range(postings.first, postings.end):
                digest_entry(digest, run, postings.header.key, game_at(&postings, rank))
            lists += 1
        if has_entry:
            digest_entry(digest, run, block.key, block.game)
    return True


cdef bint add_digest(Digest* digest, const RunView* run) noexcept nogil:
    """Return false if the run is damaged."""
    cdef uint64_t log = start_of_part(run, run.first_part).log
    cdef uint64_t slot, game, part
    cdef Block block
    for slot in range(bit(run.footer.slot_bits)):
        if not open_block(&block, run, slot) or not digest_block(digest, run, block):
            return False
    for game in range(run.first_game, run.end_game):
        part = mix64(mix64(mix64(0, id_of(run, game)), summary_of(run, game)), pawn_order_of(run, game))
        part = mix64(mix64(part, material_summary_of(run, game)), location_of(run, game))
        part = mix64(mix64(part, player_of(run, game, WHITE)), player_of(run, game, BLACK))
        if log + log_size(material_summary_of(run, game)) > run.footer.log_bytes:
            return False
        for _ in range(log_size(material_summary_of(run, game))):
            part = mix64(part, run.data[run.layout.material_logs + log])
            log += 1
        digest.total += part
    return True
