# The steps from stored games to batches of tensors. An array of samples has a row of SAMPLE_WORDS words for each.

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer


def listed_moves():
    cdef uint8_t uci[UCI_SIZE]
    return [text_of(span(uci, write_uci(uci, LISTED_MOVES[<int>index], False))) for index in range(LISTED_MOVE_COUNT)]


cdef int check_shard(uint64_t shard, uint64_t shards) except -1:
    if not shard < shards <= MAX_SHARDS:
        raise ValueError("there is no such shard")
    return 0


cdef int check_samples(const uint64_t[:, ::1] samples) except -1:
    if samples.shape[1] * sizeof(uint64_t) != sizeof(Sample) or samples.shape[0] >= 1 << 31:
        raise ValueError("the array is not one of samples")
    return 0


cdef class SampleChooser:
    cdef PlyChooser chooser

    def __cinit__(self, uint64_t shard=0, uint64_t shards=1, uint64_t total=0):
        check_shard(shard, shards)
        self.chooser.shard, self.chooser.shards, self.chooser.total = shard, shards, total

    @property
    def left_out(self):
        return self.chooser.other_games, self.chooser.null_moves, self.chooser.final_positions

    def choose(self, const int64_t[::1] game_ids not None, BorrowedStrings packed_moves not None, matches):
        cdef OwnedColumn counts = OwnedColumn(8)
        cdef OwnedColumn chosen = OwnedColumn()
        cdef const int64_t[::1] match_ids, match_plies
        cdef Matches left = Matches(NULL, NULL, 0)
        cdef Matches* wanted = NULL
        cdef size_t row
        cdef int count = 0
        check_lengths(<size_t>game_ids.shape[0] == packed_moves.view.rows)
        if matches is not None:
            match_ids, match_plies = matches
            check_lengths(match_ids.shape[0] == match_plies.shape[0])
            left, wanted = Matches(&match_ids[0], &match_plies[0], match_ids.shape[0]), &left
        with nogil:
            for row in range(packed_moves.view.rows):
                count = choose_plies(&self.chooser, text_or_empty(&packed_moves.view, row), game_ids[row], wanted)
                if count == DAMAGED:
                    break
                put_number(&counts.column, count)
                put_bytes(&chosen.column, bytes_of_plies(&self.chooser.plies) if count else span_of(b""))
        raise_fault(damaged_moves() if count == DAMAGED else NULL)
        return export_column(&counts.column), export_column(&chosen.column)


def make_samples(
    uint64_t[:, ::1] samples not None, const int64_t[::1] game_ids not None, BorrowedStrings packed_moves not None,
    BorrowedStrings packed_readings not None, BorrowedStrings chosen not None, const float[::1] white_scores not None,
    const float[::1] white_elos not None, const float[::1] black_elos not None,
):
    cdef Memory memory = allocate(sizeof(Readings))
    cdef Readings* readings = <Readings*>memory.data
    cdef Sample* out = <Sample*>&samples[0, 0]
    cdef Sample* end = out + samples.shape[0]
    cdef size_t games = game_ids.shape[0]
    cdef const char* fault = NULL
    cdef Span blob
    cdef size_t row
    check_samples(samples)
    check_lengths(games == packed_moves.view.rows == packed_readings.view.rows == chosen.view.rows)
    check_lengths(game_ids.shape[0] == white_scores.shape[0] == white_elos.shape[0] == black_elos.shape[0])
    with nogil:
        for row in range(games):
            clear_readings(readings)
            blob = text_or_empty(&packed_readings.view, row)
            if size_of(blob) and not unpack_readings(readings, blob):
                fault = damaged_readings()
                break
            out = write_samples(
                out, end, SampleGame(game_ids[row], white_scores[row], white_elos[row], black_elos[row], False),
                text_or_empty(&packed_moves.view, row), readings, text_or_empty(&chosen.view, row),
            )
            if out == NULL:
                fault = damaged_moves()
                break
    raise_fault(fault)
    check_lengths(out == end)


def first_samples(
    const uint64_t[:, ::1] samples not None, uint32_t[::1] order not None, uint64_t[::1] hashes not None,
    uint64_t shard, uint64_t shards,
):
    cdef size_t count = samples.shape[0]
    cdef size_t slot_count = bit(msb(3 * count + 1))
    check_samples(samples)
    check_shard(shard, shards)
    check_lengths(samples.shape[0] == order.shape[0] == hashes.shape[0])
    cdef Memory slots = allocate(slot_count * sizeof(uint32_t))
    with nogil:
        count = list_first_samples(
            &order[0], &hashes[0], <const Sample*>&samples[0, 0], count, shard, shards, <uint32_t*>slots.data,
            slot_count,
        )
    return count


def shuffle(uint32_t[::1] order not None, uint64_t seed):
    with nogil:
        shuffle_order(&order[0], order.shape[0], seed)


cdef void* array_start(dict arrays, str name, size_t size) except NULL:
    """Return the memory of a contiguous array that must have so many bytes. The dictionary keeps it alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(arrays[name], &view, PyBUF_WRITABLE)
    cdef void* start = view.buf
    cdef bint has_size = <size_t>view.len == size
    PyBuffer_Release(&view)
    check_lengths(has_size)
    return start


def fill_tensors(
    dict arrays not None, size_t first_row, const uint64_t[:, ::1] samples not None, const uint32_t[::1] order not None
):
    cdef size_t rows = len(arrays["game_id"])
    cdef size_t count = order.shape[0]
    cdef size_t index
    cdef TensorArrays out = TensorArrays(
        game_id=<int64_t*>array_start(arrays, "game_id", 8 * rows),
        ply=<int32_t*>array_start(arrays, "ply", 4 * rows),
        bitboards=<Bitboard*>array_start(arrays, "bitboards", 12 * 8 * rows),
        color=<int8_t*>array_start(arrays, "color", rows),
        castling=<uint8_t*>array_start(arrays, "castling", 4 * rows),
        castling_rooks=<Bitboard*>array_start(arrays, "castling_rooks", 8 * rows),
        en_passant=<int8_t*>array_start(arrays, "en_passant", rows),
        halfmove_clock=<int32_t*>array_start(arrays, "halfmove_clock", 4 * rows),
        move_number=<int32_t*>array_start(arrays, "move_number", 4 * rows),
        is_chess960=<uint8_t*>array_start(arrays, "is_chess960", rows),
        move=<int64_t*>array_start(arrays, "move", 8 * rows),
        legal=<uint8_t*>(array_start(arrays, "legal", LISTED_MOVE_COUNT * rows) if "legal" in arrays else NULL),
        white_score=<float*>array_start(arrays, "white_score", 4 * rows),
        white_elo=<float*>array_start(arrays, "white_elo", 4 * rows),
        black_elo=<float*>array_start(arrays, "black_elo", 4 * rows),
        clock_before=<float*>array_start(arrays, "clock_before", 4 * rows),
        clock=<float*>array_start(arrays, "clock", 4 * rows),
        eval_cp_before=<float*>array_start(arrays, "eval_cp_before", 4 * rows),
        eval_cp=<float*>array_start(arrays, "eval_cp", 4 * rows),
        eval_mate_before=<float*>array_start(arrays, "eval_mate_before", 4 * rows),
        eval_mate=<float*>array_start(arrays, "eval_mate", 4 * rows),
    )
    check_samples(samples)
    check_lengths(first_row <= rows and count <= rows - first_row)
    for index in range(count):
        if order[index] >= samples.shape[0]:
            raise ValueError("there is no such sample")
    with nogil:
        write_tensor_rows(out, first_row, <const Sample*>&samples[0, 0], &order[0], count)
