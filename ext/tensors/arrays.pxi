# Samples as rows of a batch's arrays, which docs/tensors.md describes. A sample may be any bytes.

cdef struct TensorArrays:
    int64_t* game_id
    int32_t* ply
    Bitboard* bitboards
    int8_t* color
    uint8_t* castling
    Bitboard* castling_rooks
    int8_t* en_passant
    int32_t* halfmove_clock
    int32_t* move_number
    uint8_t* is_chess960
    int64_t* move
    uint8_t* legal  # NULL if it is not wanted
    float* white_score
    float* white_elo
    float* black_elo
    float* clock_before
    float* clock
    float* eval_cp_before
    float* eval_cp
    float* eval_mate_before
    float* eval_mate


cdef inline float seconds_or_nan(int32_t millis) noexcept nogil:
    return NAN if millis == MISSING else millis / 1000.0


cdef inline float score_or_nan(int32_t score, bint is_mate) noexcept nogil:
    return NAN if score == MISSING or score & 1 != is_mate else score >> 1


cdef inline void write_board_row(const TensorArrays* arrays, size_t row, const Board* board) noexcept nogil:
    cdef Color color
    cdef Role role
    cdef Square king
    for color in range(2):
        for role in range(PAWN, KING + 1):
            arrays.bitboards[12 * row + 6 * color + role - PAWN] = squares_of(board, color, role)
        king = king_square(board, color)
        arrays.castling[4 * row + 2 * color] = board.castling_rooks & home_rank(color) & wing_of(king, True) != 0
        arrays.castling[4 * row + 2 * color + 1] = board.castling_rooks & home_rank(color) & wing_of(king, False) != 0
    arrays.color[row] = board.turn
    arrays.castling_rooks[row] = board.castling_rooks
    arrays.en_passant[row] = <int>board.en_passant if board.en_passant else -1
    arrays.is_chess960[row] = board.is_chess960
    if arrays.legal:
        write_legal_mask(arrays.legal + LISTED_MOVE_COUNT * row, board)


cdef inline void write_sample_row(const TensorArrays* arrays, size_t row, const Sample* sample) noexcept nogil:
    arrays.game_id[row], arrays.ply[row], arrays.move[row] = sample.game.game_id, sample.ply, sample.move
    arrays.halfmove_clock[row], arrays.move_number[row] = sample.halfmoves, sample.fullmoves
    arrays.white_score[row] = sample.game.white_score
    arrays.white_elo[row], arrays.black_elo[row] = sample.game.white_elo, sample.game.black_elo
    arrays.clock_before[row], arrays.clock[row] = seconds_or_nan(sample.clock_before), seconds_or_nan(sample.clock)
    arrays.eval_cp_before[row] = score_or_nan(sample.eval_before, False)
    arrays.eval_cp[row] = score_or_nan(sample.eval, False)
    arrays.eval_mate_before[row] = score_or_nan(sample.eval_before, True)
    arrays.eval_mate[row] = score_or_nan(sample.eval, True)


cdef void write_tensor_rows(
    TensorArrays arrays, size_t first_row, const Sample* samples, const uint32_t* order, size_t count
) noexcept nogil:
    cdef Board board = usual_start()[0]
    cdef const Sample* sample
    cdef size_t index
    for index in range(count):
        sample = &samples[order[min(index + SAMPLES_AHEAD, count - 1)]]
        prefetch(sample)  # it may lie across three cache lines
        prefetch(&sample.game.white_score)
        prefetch(&sample.move)
        sample = &samples[order[index]]
        unpack_position(&board, &sample.position)
        board.is_chess960 = sample.game.is_chess960 != 0
        write_board_row(&arrays, first_row + index, &board)
        write_sample_row(&arrays, first_row + index, sample)
