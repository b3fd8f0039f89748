# The whole core, as one compilation unit so that the per-move path inlines. It needs only libc: there is no Python
# here. Each entry, python/module.pxi and duckdb/extension.pxi, comes after this and calls `init_core`.
#
# A folder uses only those that come before it. scripts/check_core holds it to both rules.

include "base/intrinsics/declarations.pxi"
include "base/bits.pxi"
include "base/span.pxi"
include "base/varint.pxi"
include "base/typography.pxi"
include "base/phrases.pxi"
include "base/column.pxi"
include "base/table.pxi"
include "base/strings.pxi"
include "base/dictionary.pxi"
include "base/utf8.pxi"

include "chess/square.pxi"
include "chess/attacks.pxi"
include "chess/move.pxi"
include "chess/polyglot_constants.pxi"
include "chess/board.pxi"
include "chess/attack_map.pxi"
include "chess/rules.pxi"
include "chess/zobrist.pxi"
include "chess/movegen.pxi"
include "chess/play.pxi"
include "chess/variant_moves.pxi"
include "chess/ending.pxi"
include "chess/phase.pxi"

include "notation/fen_parse.pxi"
include "notation/fen_write.pxi"
include "notation/fen_variants.pxi"
include "notation/languages.pxi"
include "notation/signs.pxi"
include "notation/san_parse.pxi"
include "notation/san_resolve.pxi"
include "notation/fast_play.pxi"
include "notation/san_write.pxi"
include "notation/san_explain.pxi"
include "notation/lone_move.pxi"
include "notation/descriptive_parse.pxi"
include "notation/descriptive_resolve.pxi"
include "notation/move_write.pxi"
include "notation/short_fen.pxi"

include "variants/standard.pxi"
include "variants/crazyhouse.pxi"
include "variants/bughouse.pxi"
include "variants/antichess.pxi"
include "variants/atomic.pxi"
include "variants/horde.pxi"
include "variants/king_of_the_hill.pxi"
include "variants/three_check.pxi"
include "variants/racing_kings.pxi"

include "packed/move_code.pxi"
include "packed/move_details.pxi"
include "packed/packed_moves.pxi"
include "packed/replay.pxi"
include "packed/stored_play.pxi"

include "motifs/attackers.pxi"
include "motifs/exchange.pxi"
include "motifs/look_around.pxi"
include "motifs/checks.pxi"
include "motifs/fork.pxi"
include "motifs/pin.pxi"
include "motifs/skewer.pxi"
include "motifs/discovered_attack.pxi"
include "motifs/sacrifice.pxi"
include "motifs/mates.pxi"
include "motifs/motifs.pxi"

include "patterns/properties.pxi"
include "patterns/pattern.pxi"
include "patterns/reflect.pxi"
include "patterns/matching.pxi"
include "patterns/errors.pxi"
include "patterns/area_parse.pxi"
include "patterns/move_parse.pxi"
include "patterns/partial_fen.pxi"
include "patterns/term_parse.pxi"
include "patterns/pattern_parse.pxi"
include "patterns/material_parse.pxi"

include "search/men.pxi"
include "search/counters.pxi"
include "search/plies.pxi"
include "search/streaks.pxi"
include "search/scan.pxi"
include "search/arrivals.pxi"
include "search/similar.pxi"
include "search/lines.pxi"
include "search/openings.pxi"

include "index/format.pxi"
include "index/tally.pxi"
include "index/material_log.pxi"
include "index/pawn_order.pxi"
include "index/write/trace.pxi"
include "index/write/sort.pxi"
include "index/write/games.pxi"
include "index/write/positions.pxi"
include "index/write/lists.pxi"
include "index/write/encoder.pxi"
include "index/read/run_view.pxi"
include "index/read/game_filter.pxi"
include "index/read/blocks.pxi"
include "index/read/look_up.pxi"
include "index/read/hits.pxi"
include "index/read/earlier_games.pxi"
include "index/read/scan.pxi"
include "index/read/digest.pxi"

include "parquet/dictionary_page.pxi"
include "parquet/snappy.pxi"
include "parquet/fen_page.pxi"

include "pgn/lex/limits.pxi"
include "pgn/lex/place.pxi"
include "pgn/lex/tag_parse.pxi"
include "pgn/lex/tag_table.pxi"
include "pgn/lex/result.pxi"
include "pgn/lex/glyph.pxi"
include "pgn/lex/tokenizer.pxi"
include "pgn/tags/dates.pxi"
include "annotations/time_control/standard_form.pxi"
include "annotations/time_control/free_form.pxi"
include "annotations/readings.pxi"
include "annotations/packed_readings.pxi"
include "annotations/forms.pxi"
include "annotations/commands.pxi"
include "annotations/engine_comments.pxi"
include "annotations/quick_check.pxi"
include "annotations/clock_tags.pxi"
include "annotations/time_control/unit.pxi"
include "annotations/clock_forms.pxi"
include "annotations/time_control/increments.pxi"
include "annotations/eval_units.pxi"
include "annotations/eval_sides.pxi"
include "pgn/rows.pxi"
include "pgn/chunk/size_hints.pxi"
include "pgn/parser.pxi"
include "pgn/problems.pxi"
include "pgn/tags/tag_section.pxi"
include "pgn/movetext/variations.pxi"
include "pgn/movetext/notes.pxi"
include "pgn/movetext/recovery.pxi"
include "pgn/tags/start_position.pxi"
include "pgn/fast/san_cache.pxi"
include "pgn/fast/fast_scan.pxi"
include "pgn/fast/fast_readings.pxi"
include "pgn/fast/fast_moves.pxi"
include "pgn/movetext/descriptive_search.pxi"
include "pgn/movetext/move.pxi"
include "pgn/movetext/movetext.pxi"
include "pgn/movetext/move_numbers.pxi"
include "pgn/movetext/closing_words.pxi"
include "pgn/movetext/missing_result.pxi"
include "pgn/movetext/odd_words.pxi"
include "pgn/movetext/unnumbered.pxi"
include "pgn/movetext/bughouse_match.pxi"
include "pgn/fast/skim.pxi"
include "pgn/settle_readings.pxi"
include "pgn/tags/tag_columns.pxi"
include "pgn/game.pxi"
include "pgn/detect_notation.pxi"
include "pgn/chunk/stray_text.pxi"
include "pgn/chunk/nul_runs.pxi"
include "pgn/chunk/table_rows.pxi"
include "pgn/chunk/items.pxi"
include "pgn/chunk/chunk.pxi"
include "pgn/chunk/conventions.pxi"
include "pgn/lone_movetext.pxi"

include "export/wrapped_text.pxi"
include "export/stored.pxi"
include "export/excerpt.pxi"
include "export/tag_list.pxi"
include "export/usual_names.pxi"
include "export/date_tag.pxi"
include "export/fen_tag.pxi"
include "export/tag_section.pxi"
include "export/tags.pxi"
include "export/commands.pxi"
include "export/movetext.pxi"
include "export/unplayed.pxi"
include "export/games.pxi"

include "functions/call.pxi"
include "functions/fen_functions.pxi"
include "functions/game_functions.pxi"
include "functions/ply_series.pxi"
include "functions/plain_runs.pxi"
include "functions/series_cache.pxi"
include "functions/random_games.pxi"
include "functions/move_rows.pxi"
include "functions/reading_rows.pxi"
include "functions/replay_rows.pxi"
include "functions/retime.pxi"
include "functions/book.pxi"
include "functions/fingerprint.pxi"
include "functions/shared_lines.pxi"
include "functions/line_look_up.pxi"

include "tensors/move_list.pxi"
include "tensors/legal_mask.pxi"
include "tensors/chosen_plies.pxi"
include "tensors/samples.pxi"
include "tensors/order.pxi"
include "tensors/arrays.pxi"


cdef void init_core() noexcept nogil:
    """Fill every table, once, before anything else is called. After that they never change.

    Cython cannot give an array or a string its value at compile time, and would do so in Python's start-up code.
    """
    init_result_names()
    init_attacks()
    init_zobrist()
    init_origins()
    init_castling_rights()
    init_placement_letters()
    init_rank_shapes()
    init_fen_fields()
    init_notations()
    init_signs()
    init_null_moves()
    init_filters()
    define_standard()
    define_crazyhouse()
    define_bughouse()
    define_antichess()
    define_atomic()
    define_horde()
    define_king_of_the_hill()
    define_three_check()
    define_racing_kings()
    init_start_positions()
    init_move_codes()
    init_ways()
    init_motifs()
    init_properties()
    init_regions()
    init_homes_of_moves()
    init_copy_forms()
    init_tag_table()
    init_glyphs()
    init_control_words()
    init_step_widths()
    init_forms()
    init_number_texts()
    init_closing_words()
    init_castling_words()
    init_usual_names()
    init_fen_functions()
    init_game_functions()
    init_ply_columns()
    init_plain_runs()
    init_move_list()
