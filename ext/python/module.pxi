# Python's entry to the core. Every `def` and `cdef class` is in this folder; portable.pyi describes them.

include "buffers.pxi"
include "position.pxi"
include "batch.pxi"
include "table_rows.pxi"
include "functions.pxi"
include "book.pxi"
include "tensors.pxi"
include "search.pxi"
include "run.pxi"
include "earlier_games.pxi"
include "run_writer.pxi"
include "shared_lines.pxi"
include "parquet.pxi"
include "hashes.pxi"
include "retime.pxi"
include "export.pxi"


cdef int notation_named(str name) except -1:
    return NOTATIONS.index(name)


cdef tuple shown_glyphs(int first):
    cdef const Span* signs = &SHOWN_GLYPHS[first]
    return tuple([(nag, text_of(signs[<int>nag])) for nag in range(SIDED) if signs[<int>nag].start])


init_core()

VARIANTS = tuple([RULES[<int>variant].name.decode() for variant in range(VARIANT_COUNT)])
RESULTS = tuple([RESULT_NAMES[<int>result].decode() for result in range(UNDECIDED + 1)])
NOTATIONS = tuple(NOTATION_NAMES.decode().split())
MOTIFS = tuple(motif_names().decode().split())
SPEEDS = tuple(speed_names().decode().split())
GLYPH_SIGNS = shown_glyphs(0)
SIDED_SIGNS = shown_glyphs(SIDED)
TAG_COLUMNS = describe_tag_columns()
SQL_FUNCTIONS = describe_functions()
MIN_PREFIX_PLIES, LONG_PLIES = MIN_PREFIX, LONG_PREFIX
ROW_END_BYTE = bytes([ROW_END])
LOOKAHEAD_BYTES = LOOKAHEAD
INDEX_KEY_BITS = KEY_BITS
MAX_GAMES_IN_RUN = MAX_RUN_GAMES
MOVE_COUNT = LISTED_MOVE_COUNT
SAMPLE_WORDS = sizeof(Sample) // sizeof(uint64_t)
MAX_TENSOR_SHARDS = MAX_SHARDS
SUMMARY_FIELDS = {
    "result": range(RESULT_FIELD, WHITE_ELO_FIELD),
    "white_elo": range(WHITE_ELO_FIELD, BLACK_ELO_FIELD),
    "black_elo": range(BLACK_ELO_FIELD, YEAR_FIELD),
    "year": range(YEAR_FIELD, SUMMARY_END),
}
