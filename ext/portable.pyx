"""The native core, built for any 64-bit processor."""

include "core.pxi"
