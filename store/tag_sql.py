"""SQL that gives a stored game's tags back. Each tag is stored once: in `tag_values`, or else in a typed column."""

from pgnlake.ext import native

# Through epoch_ms, so that the connection's time zone plays no part.
_PLAYED_AT = "epoch_ms(epoch_ms(played_at))"
_OWN_RULES = {
    "Date": "strftime(date, '%Y.%m.%d')",
    "UTCDate": f"strftime({_PLAYED_AT}, '%Y.%m.%d')",
    "UTCTime": f"strftime({_PLAYED_AT}, '%H:%M:%S')",
}


def tag_texts() -> dict[str, str]:
    """Return, for each tag that a typed column may stand in for, the text that the column gives back."""
    return {
        tag: _OWN_RULES.get(tag, f'"{column}"' + "::VARCHAR" * (parser != "text"))
        for tag, (column, parser) in native.TAG_COLUMNS.items()
    }


def headers_sql() -> str:
    """Return the column `headers` of the view `games`. It needs the extension."""
    return f"_headers(tag_names, tag_values, {', '.join(tag_texts().values())})"
