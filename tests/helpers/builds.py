"""The ways to store the same games, for tests whose answers must not depend on the way."""

from contextlib import contextmanager

import pytest

import pgnlake
from helpers.support import import_with, needs_shared, write_pgn

BUILDS = {
    "default": {},
    "segments": {"compact": True, "segment_plies": 3000, "chunk_bytes": 4000},
    "merged": {"compact": True, "segment_plies": 500, "chunk_bytes": 2000},
    "no index": {"index": False},
}


def case_fixture(builds, otb_build):
    """Return a fixture of a source and a build: generated games in each of `builds`, and real games in one."""
    cases = [*(("random", build) for build in builds), pytest.param(("otb", otb_build), marks=needs_shared)]

    @pytest.fixture(scope="module", params=cases, ids="-".join)
    def case(request):
        return request.param

    return case


@contextmanager
def built(folder, texts, build):
    import_with(folder / "db", [write_pgn(folder / "games.pgn", "".join(texts))], **BUILDS[build])
    if build == "merged":
        assert pgnlake.optimize(folder / "db").index_runs == 1
    with pgnlake.open(folder / "db") as db:
        yield db
