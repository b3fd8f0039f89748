"""What a writer makes is as private, or as shared, as the database."""

import errno
import os
import pickle
import stat
import struct

import pytest
from helpers.commits import LOCKS, before_each_step
from helpers.support import numbered_games, write_pgn

import pgnlake
from pgnlake.store.commit import transaction

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes")
as_root = pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="gives files away")


@pytest.fixture
def db(tmp_path, monkeypatch):
    """With no lock files, and folders for games and the index only."""
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", "1. c4 *"), compact=True)
    for name in LOCKS:
        (tmp_path / "db" / name).unlink(missing_ok=True)
    return tmp_path / "db"


@pytest.fixture
def umask():
    before = os.umask(0o022)
    yield os.umask
    os.umask(before)


def everything(db):
    return [db, *db.rglob("*")]


def modes(db):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in everything(db)}


def write_in_every_way(db):
    pgnlake.import_pgn(db, write_pgn(db.with_name("b.pgn"), numbered_games(0, 10)), threads=1)
    pgnlake.optimize(db, compact=False, threads=1)
    pgnlake.remove(db, where="game_id = 3", threads=1)
    pgnlake.openings(db, write_pgn(db.with_name("names"), "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n"))
    os.truncate(max(db.glob("moves/*")), 5)
    assert pgnlake.verify(db, threads=1).rebuilt


@pytest.mark.parametrize(
    ("files", "folders", "mask"), [(0o600, 0o700, 0), (0o600, 0o755, 0o022), (0o640, 0o750, 0), (0o660, 0o2770, 0o077)]
)
def test_all_that_is_written_has_the_databases_modes_and_never_more(db, umask, monkeypatch, files, folders, mask):
    def look():
        seen.update(modes(db))

    def look_then_chmod(*arguments):
        look()
        chmod(*arguments)

    for path in everything(db):
        path.chmod(folders if path.is_dir() else files)
    umask(mask)
    seen, chmod = set(), os.chmod
    monkeypatch.setattr(os, "chmod", look_then_chmod)
    # The query keeps what is retired from being deleted.
    with pgnlake.open(db) as database, database._reader.snapshot(), before_each_step(look):
        write_in_every_way(db)
        assert modes(db) == {(False, files), (True, folders)}
    assert [mode for is_folder, mode in seen if mode & ~(folders if is_folder else files)] == []


def access_list(owner, guest):
    """User 1234 is the guest. The group may do nothing, though the mode shows the guest's bits as the group's."""
    entries = [(1, owner, -1), (2, guest, 1234), (4, 0, -1), (16, guest, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def test_a_database_shared_by_access_lists_stays_shut_to_its_group(db):
    access, default = "system.posix_acl_access", "system.posix_acl_default"
    of_files, of_folders = {access: access_list(6, 4)}, dict.fromkeys((access, default), access_list(7, 5))
    try:
        for path in everything(db):
            for name, entries in (of_folders if path.is_dir() else of_files).items():
                os.setxattr(path, name, entries)
    except (OSError, AttributeError):
        pytest.skip("there are no access lists here")
    write_in_every_way(db)
    for path in everything(db):
        lists = {name: os.getxattr(path, name) for name in os.listxattr(path) if name in of_folders}
        assert lists == (of_folders if path.is_dir() else of_files), path


def test_a_new_database_follows_the_umask(tmp_path, umask):
    umask(0o027)
    pgnlake.import_pgn(tmp_path / "new", write_pgn(tmp_path / "a.pgn", "1. c4 *"))
    assert modes(tmp_path / "new") == {(False, 0o640), (True, 0o750)}


def test_a_worker_needs_only_the_staging_to_keep_a_file_private(db, umask):
    (db / "manifest.json").chmod(0o600)
    db.chmod(0o700)
    with transaction.writing(db) as writer:
        staging = pickle.loads(pickle.dumps(writer.staging))
        staging.write("nags/1-a.parquet", lambda file: None)
        assert modes(db / ".staging") == {(False, 0o600), (True, 0o700)}


@as_root
def test_files_that_root_writes_stay_the_owners(db):
    for path in everything(db):
        os.chown(path, 1234, 5678)
    write_in_every_way(db)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in everything(db)} == {(1234, 5678)}


@as_root
def test_a_writer_outside_the_group_does_not_open_files_to_its_own(db, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    for path in everything(db):
        os.chown(path, -1, 5678)
        path.chmod(0o770 if path.is_dir() else 0o660)
    monkeypatch.setattr(os, "chown", refuse)
    write_in_every_way(db)
    assert {path.stat().st_mode & 0o077 for path in everything(db) if path.stat().st_gid != 5678} == {0}
