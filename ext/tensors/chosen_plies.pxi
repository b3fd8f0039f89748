# Choosing the positions of each game that become samples, without a replay. A position goes by the plies before it.
#
# Samples are numbered in order of game and ply, and dealt to the shards in rounds, a stripe to each. The last round's
# stripes are narrower, so that shards differ by one sample at most.

cdef enum:
    STRIPE_SAMPLES = 1024  # about a dozen games, so that few are replayed for two shards
    MAX_SHARDS = 1 << 20

cdef struct PlyChooser:
    uint64_t shard
    uint64_t shards
    uint64_t total  # the samples of all shards
    uint64_t dealt  # those so far
    # What has been left out:
    uint64_t other_games
    uint64_t null_moves
    uint64_t final_positions
    Plies plies

cdef struct Matches:  # the only positions that are wanted, in order of game; those that are left
    const int64_t* game_ids
    const int64_t* plies
    size_t count


cdef inline uint64_t stripe_of(const PlyChooser* chooser, uint64_t sample) noexcept nogil:
    cdef uint64_t round_size = chooser.shards * STRIPE_SAMPLES
    cdef uint64_t place = sample % round_size
    cdef uint64_t size = min(round_size, max(chooser.total, sample + 1) - (sample - place))
    return sample // round_size * chooser.shards + place * chooser.shards // size


cdef inline void remove_ply(Plies* plies, size_t ply) noexcept nogil:
    plies.words[ply // 64] &= ~bit(ply % 64)


cdef inline size_t count_plies(const Plies* plies) noexcept nogil:
    cdef size_t count = 0
    cdef size_t index
    for index in range(plies.size):
        count += popcount(plies.words[index])
    return count


cdef void add_matches(PlyChooser* chooser, Matches* matches, int64_t game_id, size_t plies) noexcept nogil:
    while matches.count and matches.game_ids[0] <= game_id:
        if matches.game_ids[0] == game_id and <uint64_t>matches.plies[0] < plies:
            add_ply(&chooser.plies, matches.plies[0])
        elif matches.game_ids[0] == game_id:
            chooser.final_positions += 1
        matches.game_ids += 1
        matches.plies += 1
        matches.count -= 1


cdef void remove_null_moves(PlyChooser* chooser, const Replay* game) noexcept nogil:
    cdef size_t null_code = move_code(make_move(0, 0, NULL_MOVE))
    cdef size_t ply
    for ply in range(game.plies):
        if unlikely(code_at(game.codes, ply) == null_code) and has_ply(&chooser.plies, ply):
            remove_ply(&chooser.plies, ply)
            chooser.null_moves += 1


cdef size_t keep_own_shard(PlyChooser* chooser, size_t plies) noexcept nogil:
    """Deal the game's samples, and return how many this shard gets."""
    cdef size_t count = count_plies(&chooser.plies)
    cdef uint64_t stripe = stripe_of(chooser, chooser.dealt)
    cdef size_t ply
    if chooser.shards == 1 or not count or stripe == stripe_of(chooser, chooser.dealt + count - 1):
        chooser.dealt += count
        return count if stripe % chooser.shards == chooser.shard else 0
    for ply in range(plies):
        if has_ply(&chooser.plies, ply):
            if stripe_of(chooser, chooser.dealt) % chooser.shards != chooser.shard:
                remove_ply(&chooser.plies, ply)
            chooser.dealt += 1
    return count_plies(&chooser.plies)


cdef int choose_plies(PlyChooser* chooser, Span blob, int64_t game_id, Matches* matches) noexcept nogil:
    """Set `chooser.plies` for the next game, and return how many it has, or DAMAGED. With no `matches`, all match."""
    cdef Replay game
    if size_of(blob) and (not open_replay(&game, blob) or game.plies > MAX_PLIES):
        return DAMAGED
    if not size_of(blob) or not is_orthodox(&game.board):
        chooser.other_games += 1
        return 0
    clear_plies(&chooser.plies, game.plies)
    if matches:
        add_matches(chooser, matches, game_id, game.plies)
    else:
        memset(chooser.plies.words, 0xFF, game.plies // 64 * sizeof(uint64_t))
        chooser.plies.words[game.plies // 64] = bit(game.plies % 64) - 1
    remove_null_moves(chooser, &game)
    return keep_own_shard(chooser, game.plies)


cdef inline Span bytes_of_plies(const Plies* plies) noexcept nogil:
    return span(<Cursor>plies.words, <Cursor>(plies.words + plies.size))
