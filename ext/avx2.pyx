"""The native core, built for x86-64 with AVX2 and BMI2."""

include "core.pxi"
