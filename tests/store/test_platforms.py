"""What NFS, Windows and macOS need of a commit, with their behaviour mocked."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers.commits import assert_tidy
from helpers.support import numbered_games, write_pgn

import pgnlake
from pgnlake.store.commit import disk, transaction

fcntl = pytest.importorskip("fcntl")


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", numbered_games(0, 4)))
    return tmp_path / "db"


def commit(db):
    with transaction.writing(db) as writer:
        writer.commit(writer.base)


def test_a_query_on_another_nfs_client_keeps_its_files(db, monkeypatch):
    def nfs_flock(descriptor, operation):
        if Path(f"/dev/fd/{descriptor}").is_dir():
            return  # the lock stays on its own machine
        needed = os.O_RDONLY if operation & fcntl.LOCK_EX else os.O_WRONLY
        if operation != fcntl.LOCK_UN and fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == needed:
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(descriptor, operation)

    flock = fcntl.flock
    monkeypatch.setattr(fcntl, "flock", nfs_flock)
    with pgnlake.open(db) as database, database._reader.snapshot() as snapshot:
        pgnlake.remove(db, where="game_id > 1")
        assert (db / snapshot.manifest.segments.newest[0].index.run.path).exists()
    assert_tidy(db)


@pytest.mark.parametrize(("platform", "refusals", "tries"), [("win32", 3, 4), ("win32", 99, 10), ("linux", 99, 1)])
def test_only_windows_waits_for_the_manifest_to_be_let_go(db, monkeypatch, platform, refusals, tries):
    def refusing(new, old):
        attempts.append(old)
        if len(attempts) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(new, old)

    attempts, rename, before = [], os.replace, (db / "manifest.json").stat().st_ino
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=lambda seconds: None))
    monkeypatch.setattr(os, "replace", refusing)
    if refusals < tries:
        commit(db)
    else:
        with pytest.raises(pgnlake.DatabaseError, match="Access is denied"):
            commit(db)
    assert attempts == [db / "manifest.json"] * tries
    assert ((db / "manifest.json").stat().st_ino != before) == (refusals < tries)
    assert_tidy(db)


@pytest.mark.parametrize("error", [None, errno.ENOTSUP, errno.EIO])
def test_macos_flushes_the_drive_where_it_can(db, monkeypatch, error):
    def full_sync(descriptor, command):
        calls.append(command)
        if error:
            raise OSError(error, os.strerror(error))

    calls = []
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(disk, "fcntl", SimpleNamespace(F_FULLFSYNC="full", fcntl=full_sync))
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
    if error == errno.EIO:
        with pytest.raises(pgnlake.DatabaseError, match=os.strerror(error)):
            commit(db)
    else:
        commit(db)
    assert calls == {None: ["full"] * 4, errno.ENOTSUP: ["full", "plain"] * 4, errno.EIO: ["full"]}[error]
