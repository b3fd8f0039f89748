"""Looking into a database folder, and stepping through a commit."""

import os
from contextlib import contextmanager

import pytest

from pgnlake.ingest.write import merged_segments
from pgnlake.store.commit.read_lock import READ_LOCK_NAME
from pgnlake.store.commit.transaction import LOCK_NAME
from pgnlake.store.manifest import Segments, Sources, read_manifest

LOCKS = (LOCK_NAME, READ_LOCK_NAME)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in LOCKS)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def assert_tidy(db):
    listed = {file.path for file in read_manifest(db).files()}
    assert contents(db).keys() == listed | {"manifest.json"}
    assert not [path for path in db.glob(".*") if path.is_dir()]


@contextmanager
def tiny_pages():
    """Make a small database page its manifest, and merge its files, as often as a huge one does."""
    with pytest.MonkeyPatch.context() as patch:
        for paged, page_items, newest_items in ((Segments, 3, 3), (Sources, 2, 1)):
            patch.setattr(paged, "page_items", page_items)
            patch.setattr(paged, "newest_items", newest_items)
        patch.setattr(merged_segments, "MIN_GATHERED", 2)
        yield


@contextmanager
def before_each_step(action):
    """A step is a sync or a rename."""

    def preceded(call):
        def step(*arguments):
            action()
            return call(*arguments)

        return step

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", preceded(os.fsync))
        patch.setattr(os, "replace", preceded(os.replace))
        yield
