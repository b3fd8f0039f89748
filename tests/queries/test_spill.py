"""Dividing rows into parts, in memory and through a file."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import pgnlake
from pgnlake.queries import spill
from pgnlake.queries.spill import Spill


@pytest.mark.parametrize("buffer_bytes", [1, 2000, 1 << 20])
@pytest.mark.parametrize("count", [1, 7, 300])
@pytest.mark.parametrize("max_groups", [4, 1024])
def test_a_part_has_its_rows_in_order(monkeypatch, buffer_bytes, count, max_groups):
    monkeypatch.setattr(spill, "_MAX_GROUPS", max_groups)
    monkeypatch.setattr(spill, "_BUFFER_BYTES", buffer_bytes)
    parts = np.random.default_rng(1).integers(count, size=500)
    rows = pa.table({"number": range(500), "text": [str(n) * (n % 4) or None for n in range(500)]})
    with Spill(count) as divided:
        for first in range(0, 600, 30):
            divided.add(rows[first : first + 30], parts[first : first + 30])
        found = list(divided.read_parts())
    assert found == [rows.filter(parts == part) or None for part in range(count)]


def test_a_temporary_folder_that_cannot_be_written_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with Spill(1) as divided, pytest.raises(pgnlake.QueryError, match="TMPDIR"):
        divided.add(pa.table({"number": [1]}), np.zeros(1, int))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_is_the_same_error_once_the_file_is_closed(monkeypatch):
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 1)
    with Path("/dev/full").open("w+b") as full:
        monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: full)
        with pytest.raises(pgnlake.QueryError, match=r"No space left.*TMPDIR"), Spill(1) as divided:
            divided.add(pa.table({"number": [1]}), np.zeros(1, int))
        assert full.closed
