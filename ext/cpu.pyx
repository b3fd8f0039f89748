"""What this processor can run."""

cdef extern from *:
    """
    #if defined(__GNUC__) && defined(__x86_64__)
    #define PGNLAKE_HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") \\
        && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
    #else
    #define PGNLAKE_HAS_AVX2 0
    #endif
    """
    bint PGNLAKE_HAS_AVX2


def has_avx2():
    return PGNLAKE_HAS_AVX2
