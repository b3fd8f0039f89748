# cython: language_level=3
"""What this processor can run, and how this process uses memory."""

from libc.stdlib cimport free, malloc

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
    #include <sys/mman.h>
    #define ask_for_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #define keep_freed_memory_(arenas) \\
        (mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 256 << 20), mallopt(M_ARENA_MAX, arenas))
    #else
    #define ask_for_huge_pages(start, size) 0
    #define keep_freed_memory_(arenas) 0
    #endif
    """
    int keep_freed_memory_(int arenas)
    int ask_for_huge_pages(void* start, size_t size)

cdef enum:
    ALIGNMENT = 1 << 16  # a multiple of any size of page
    HEAP_BLOCKS = 7
    HEAP_BLOCK_SIZE = 30 << 20  # so that they come from the heap, and stay in it when they are freed


def keep_freed_memory(threads):
    # With an arena each, threads hoard what the others could use, and the peak creeps up over a long import.
    keep_freed_memory_(min((threads + 1) // 2, 1024))
    _grow_heap_with_huge_pages()


cdef void _grow_heap_with_huge_pages() noexcept:
    """Faulting the heap in by small pages would be a twentieth of a short import. Untouched pages cost nothing."""
    cdef char* blocks[HEAP_BLOCKS]
    cdef size_t index
    for index in range(HEAP_BLOCKS):
        blocks[index] = <char*>malloc(HEAP_BLOCK_SIZE)
        if blocks[index]:
            ask_for_huge_pages(blocks[index] + -<size_t>blocks[index] % ALIGNMENT, HEAP_BLOCK_SIZE - ALIGNMENT)
    for index in range(HEAP_BLOCKS):
        free(blocks[index])


def has_avx2():
    return PGNLAKE_HAS_AVX2
