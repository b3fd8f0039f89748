"""Listing and reading the files of an object store, through the fsspec package that the user has for it."""

import glob
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import fsspec

from pgnlake.ingest.sources.streams import DownloadError

from .response import Response, Version, mark_of

_PACKAGES = {"s3": "s3fs", "gs": "gcsfs", "gcs": "gcsfs", "hf": "huggingface_hub", "memory": "fsspec"}
# What each store calls the value that changes with a file, surest first.
_MARKS = ("ETag", "generation", "etag", "blob_id", "LastModified", "mtime", "created")
_FIRST_BLOCK_BYTES = 1 << 20
_MAX_BLOCK_BYTES = 32 << 20

_T = TypeVar("_T")


def find_files(url: str) -> list[tuple[bool, dict[str, Version]]]:
    """For each match of a URL or a glob, tell whether it is a folder, and give the versions of its files by URL."""
    fs, path = _file_system(url)
    scheme = url.partition(":")[0].lower()

    def versions(infos: Mapping[str, Any]) -> dict[str, Version]:
        return {f"{scheme}://{name.lstrip('/')}": _version(info) for name, info in sorted(infos.items())}

    def search() -> Iterator[tuple[bool, dict[str, Version]]]:
        fs.invalidate_cache()
        is_glob = glob.has_magic(path) and not fs.exists(path)
        matches = fs.glob(path, detail=True) if is_glob else {path: fs.info(path)}
        if not matches:
            raise DownloadError("no file matches")
        for name, info in sorted(matches.items()):
            if info["type"] == "directory":
                found = fs.find(name, detail=True)
                yield True, versions({each: found[each] for each in found if "/." not in each[len(name) :]})
            else:
                yield False, versions({name: info}) if is_glob else {url: _version(info)}

    return _call(lambda: list(search()))


def request(url: str, start: int, stop: int | None) -> Response:
    fs, path = _file_system(url)

    def current_version() -> Version:
        fs.invalidate_cache(path)
        return _version(fs.info(path))

    version = _call(current_version)
    position, block_bytes = start, _FIRST_BLOCK_BYTES if stop is None else _MAX_BLOCK_BYTES
    size = version.size or 0

    def read() -> bytes:
        nonlocal position, block_bytes
        end = min(position + block_bytes, size, stop or size)
        if position >= end:
            return b""
        block: bytes = _call(lambda: fs.cat_file(path, start=position, end=end))
        if _call(current_version) != version or len(block) > end - position:
            raise DownloadError("it changed on the server while it was being read", may_pass=True)
        position, block_bytes = position + len(block), min(2 * block_bytes, _MAX_BLOCK_BYTES)
        return block

    return Response(version, start, read)


def _file_system(url: str) -> tuple[Any, str]:
    scheme, _, rest = url.partition(":")
    scheme = scheme.lower()
    if scheme not in _PACKAGES:
        raise DownloadError(f"{scheme}:// is not supported; a URL starts with https://, http://, s3://, gs:// or hf://")
    try:
        fsspec.get_filesystem_class(scheme)
    except ImportError:
        package = _PACKAGES[scheme]
        raise DownloadError(f"reading {scheme}:// needs the package {package}: pip install {package}") from None
    fs, path = _call(lambda: fsspec.url_to_fs(f"{scheme}:{rest}"))
    return fs, path


def _version(info: Mapping[str, Any]) -> Version:
    return Version(info["size"], mark_of(next((str(info[key]) for key in _MARKS if info.get(key)), "")))


def _call(step: Callable[[], _T]) -> _T:
    try:
        return step()
    except DownloadError:
        raise
    except FileNotFoundError:
        failure = DownloadError("no such file or folder")
    except PermissionError:
        failure = DownloadError("access is refused; check the credentials that the store's package uses")
    except Exception as error:  # Each package has errors of its own, and their text may quote a signed URL.
        failure = DownloadError(f"the store's package raised {type(error).__name__}", may_pass=True)
    raise failure
