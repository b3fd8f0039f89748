# cython: language_level=3, boundscheck=False, cdivision=True, auto_pickle=False
"""The native core, built for x86-64 with AVX2 and BMI2."""

include "core.pxi"
include "duckdb/extension.pxi"
include "python/module.pxi"
