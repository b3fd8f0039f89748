"""Telling a URL from a path, and naming it without its secrets."""

import re

_URL = re.compile(r"([a-z][a-z0-9+.-]+)://(.*)", re.IGNORECASE | re.DOTALL)
_HOST = re.compile(r"(\[[^\]]*\]|[^:]*)(:\d+)?")
_DIGEST = re.compile(r"~[0-9a-f]{16}")

# Parameters that grant access and never choose the file, so that they may change between imports.
_CREDENTIAL = re.compile(
    r"x-(amz|goog|oss)-.*|(aws|oss)accesskeyid|googleaccessid|key-pair-id|policy|expires?|expiry|exp"
    r"|sig|signature|hmac|jwt|(access|auth|private|security)[_-]?token|api[_-]?key|auth|authorization"
    r"|password|passwd|pwd|(client_)?secret"
)
_AZURE_SIGNED_FIELD = re.compile(r"s[a-z]{1,4}")  # beside `sig`
_AZURE_VERSION = "sv"
# A `token` may be all that names the file, as in a link that shares one. So it is dropped only if something else does.
_NAMES_FILE = re.compile(r"\.(b?pgn|zstd?|gz|bz2|xz|zip|parquet)(\Z|[?&])|[?&](id|file|filename|name|path)=", re.I)


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def shown_name(text: str) -> str:
    """Return a URL without its secrets, and any other text unchanged.

    The user, the password and any signature are dropped. The rest of the query may choose the file, and may still be
    secret, so a digest stands for it. A name that this returns is its own name.
    """
    if not (match := _URL.match(text)):
        return text
    scheme, rest = match[1].lower(), _without_user(match[2])
    # Elsewhere than on the web, ? and # may be part of a glob or of a file's name.
    if is_http(text) or re.search(r"\?.*=", rest):
        path, _, query = rest.partition("#")[0].partition("?")
        rest = path + _query_digest(path, query)
    return f"{scheme}://{rest}".encode(errors="backslashreplace").decode()


def _without_user(rest: str) -> str:
    authority = re.split(r"[/?#]", rest, maxsplit=1)[0]
    if not _HOST.fullmatch(authority.rpartition("@")[2]):  # a password has a / ? or # that was not escaped
        return rest.rpartition("@")[2] if rest.count("@") < 2 else "..."
    return rest[authority.rfind("@") + 1 :]


def _query_digest(path: str, query: str) -> str:
    if _DIGEST.fullmatch(query):
        return f"?{query}"
    pairs = [(pair.partition("=")[0].lower(), pair) for pair in query.split("&") if pair]
    is_azure = {"sig", _AZURE_VERSION} <= {name for name, _ in pairs}
    pairs = [each for each in pairs if not _CREDENTIAL.fullmatch(each[0])]
    pairs = [each for each in pairs if not (is_azure and _AZURE_SIGNED_FIELD.fullmatch(each[0]))]
    kept = sorted(pair for name, pair in pairs if name != "token")
    if not _NAMES_FILE.search(f"{path}?{'&'.join(kept)}"):
        kept = sorted(pair for _, pair in pairs)
    if not kept:
        return ""
    from hashlib import sha256

    return "?~" + sha256("&".join(kept).encode(errors="backslashreplace")).hexdigest()[:16]
