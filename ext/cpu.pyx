# cython: language_level=3
"""What this processor can run, and how this process uses memory."""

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


cdef extern from *:
    """
    #ifdef __GLIBC__
    #include <malloc.h>
    #define keep_freed_memory_(arenas) \\
        (mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 256 << 20), mallopt(M_ARENA_MAX, arenas))
    #else
    #define keep_freed_memory_(arenas) 0
    #endif
    """
    int keep_freed_memory_(int arenas)


def keep_freed_memory(threads):
    # With an arena each, threads hoard what the others could use, and the peak creeps up over a long import.
    keep_freed_memory_(min((threads + 1) // 2, 1024))


def has_avx2():
    return PGNLAKE_HAS_AVX2
