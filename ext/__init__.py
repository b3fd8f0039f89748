"""Bytes and bitboards. `native` is the fastest build of the core that this processor runs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from . import cpu

if TYPE_CHECKING:
    from . import portable as native
elif cpu.has_avx2() and not os.environ.get("PGNLAKE_PORTABLE"):
    try:
        from . import avx2 as native
    except ImportError:  # the compiler could not build it
        from . import portable as native
else:
    from . import portable as native

_BUILD = native.__name__.rpartition(".")[2]
DUCKDB_EXTENSION = str(Path(__file__).parent / "duckdb" / _BUILD / "pgnlake.duckdb_extension")
"""The same build of the core, linked for DuckDB."""

__all__ = ["DUCKDB_EXTENSION", "native"]
