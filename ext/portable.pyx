# cython: language_level=3, boundscheck=False, cdivision=True, auto_pickle=False
"""The native core, built for any 64-bit processor."""

include "core.pxi"
include "duckdb/extension.pxi"
include "python/module.pxi"
