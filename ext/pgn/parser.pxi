# The parser's state, and how a parser is made and reset.

cdef struct HeaderLine:
    Tag tag
    int kind  # STRAY_LINE for text between two tags
    bint is_usual_case
    bint is_in_column  # a typed column gives back its exact text, so the text is not stored again

cdef enum:
    STRAY_LINE = -1
    DETECTED_NOTATION = -1  # the user has named none

cdef struct Header:
    HeaderLine lines[MAX_TAGS + 1]
    int size
    HeaderLine* known[MAX_TAG_KINDS]  # the last tag of each kind, or NULL

cdef struct MoveLine:  # the main line or a variation
    int id
    int start_ply  # the plies before its first move
    int notes_before  # the game's comments and glyphs when it opened
    # A position on the line that is caught up only when a variation opens, so that the fast path copies no board.
    Board earlier_board
    int earlier_ply

cdef struct SuspendedLine:  # a line that waits for its variation to close
    MoveLine line
    Board board
    int ply
    Move replaced
    bint continues  # the variation goes on from the line's last move, and replaces none

cdef struct ClosedVariation:
    int id  # 0 for none
    int line  # the line that it stood in
    int ply  # of that line

cdef struct BughouseMatch:  # a match, as one of its boards sees it
    bint is_on
    int own_board  # 0 for A and 1 for B
    int labelled_board  # the one that the last number named
    uint8_t label  # that number's letter, until its move is played
    Cursor label_start
    Board other
    int plies  # on both boards
    bint is_over

cdef enum NumberMismatch:  # how the last move number disagrees with the side to move
    NO_MISMATCH
    REPEATED_NUMBER  # Black's, in the form of White's: 1. e4 1. e5 (1. c5)
    OTHER_SIDE

cdef struct Conventions:  # how a source is written, as its first games show
    int language  # the notation to try first
    int results  # how many of them end in a result, if they all do

cdef struct Game:
    int variant  # or UNKNOWN_VARIANT
    bint has_start  # false with an unknown variant or a bad FEN
    bint is_complete
    Board start
    Board board  # its Zobrist key is not kept up to date
    int ply
    MoveLine line
    int depth
    Span marker  # the game termination marker, or result in the movetext; empty if there is none
    Result marked_result
    Result result
    int variations
    int comments
    int nags
    int warnings
    int errors
    Cursor movetext
    uint64_t fingerprint  # of the moves off the fast path, which is all of them while notations are compared
    int styled_moves[DESCRIPTIVE_NOTATION]  # main-line moves of each style that were off the fast path
    int letter_case  # as in San, for the whole game; 0 until that is asked
    int search_steps
    bint has_bad_drop
    bint may_have_comments  # set even if comments are not kept
    bint has_pawn_letter  # a P, which may be the Dutch knight
    bint has_bare_pawn_move  # among those off the fast path
    bint has_suspect_rights  # castling rights were dropped, but the moves may show them to be real
    bint is_unnumbered  # it has neither move numbers nor tags
    bint has_shifted_numbers
    bint has_joined_moves
    NumberMismatch mismatch
    int closing_ply  # that of the move in whose place words such as "Resigns" stand, or 0
    Result said_result  # the result that those words give
    Cursor searched_for_heading  # no heading starts before this
    ClosedVariation last_closed
    BughouseMatch match
    unsigned int codes_seen  # a bit for each Code

cdef enum:
    SAN_CACHE_BITS = 14

cdef struct CachedMove:
    uint64_t word  # a move's text, of at most 7 bytes
    FastMove move

cdef struct CandidatePosition:  # one that a game in descriptive notation may have reached
    Board board
    Bitboard kingside  # the pieces that started the game on the king's side
    uint64_t choices  # the meanings of the ambiguous move that lead here, a bit for each

cdef struct CandidatePositions:
    int count
    CandidatePosition each[MAX_CANDIDATE_POSITIONS]

cdef struct Parser:
    Tokenizer tokenizer
    Rows* rows
    bint keeps_games  # false when only problems are wanted
    bint skims  # only tags and boundaries are wanted, so moves are not played
    bint detects_notation
    bint compares_notations  # the game is being parsed in several, and so off the fast path
    uint32_t rival_notations  # those that read the game as well as the tokenizer's, with other moves
    uint32_t fitting_notations  # those that read the last foreign game best
    Conventions conventions
    bint trusts_rights  # keep castling rights that are suspect
    int untagged_variant  # what a game with no Variant tag is read as; SHOWN_VARIANT until a drop suggests another
    int64_t game_id  # counts from 0 in each chunk
    int64_t item_game_id  # the item's first; a match is two games
    int64_t item_plies
    bint in_game
    Place item_place  # where the game, or the stray text, starts
    Place place
    Header header
    Game game
    # A variation writes over the tail of its parent's moves, and its SuspendedLine keeps the one that is lost.
    Move moves[MAX_PLIES]
    uint8_t match_moves[2 * MAX_PLIES]  # as in packed moves
    SuspendedLine suspended[MAX_NESTING]
    Readings readings
    SeriesEncoder encoder
    CandidatePositions candidates[2]
    SizeHints last_sizes
    int cached_language  # the one whose moves the foreign caches hold
    CachedMove san_caches[2][2][1 << SAN_CACHE_BITS]  # by whether the game is foreign, and has shown a figurine


cdef Parser* create_parser() noexcept nogil:
    """Return a parser for the caller to reset and to free, or NULL without memory. One thread uses it at a time."""
    cdef Parser* parser = <Parser*>calloc(1, sizeof(Parser))
    if parser:
        open_san_caches(parser, False)
    return parser


cdef void reset_parser(Parser* parser, Rows* rows, bint keeps_games, int notation) noexcept nogil:
    """Make a parser ready for another text. It keeps its caches of moves."""
    memset(parser, 0, <char*>&parser.header - <char*>parser)  # each game sets the rest afresh
    parser.rows = rows
    parser.keeps_games = keeps_games
    parser.detects_notation = notation == DETECTED_NOTATION
    parser.tokenizer.notation = SAN_NOTATION if parser.detects_notation else notation
    parser.untagged_variant = SHOWN_VARIANT


cdef inline Span tag_text(const Parser* parser, int kind) noexcept nogil:
    """Return a known tag's value, trimmed; empty if the tag is absent or says that it is unknown."""
    cdef const HeaderLine* line = parser.header.known[kind]
    return known_text(line.tag.value) if line else span_of(b"")


cdef void discard_item(Parser* parser, RowCounts before) noexcept nogil:
    """Take back the rows and ids of the current item, so that it can be parsed again."""
    cdef int table
    for table in range(TABLE_COUNT):
        keep_table_rows(parser.rows.tables[table], before.rows[table])
    parser.place = parser.item_place
    parser.game_id = parser.item_game_id
