# What the core takes from C.

from libc.math cimport NAN
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport abort, calloc, free, malloc, qsort, realloc
from libc.string cimport memchr, memcmp, memcpy, memmove, memset, strlen

ctypedef const uint8_t* Cursor

cdef extern from "<stdarg.h>" nogil:
    ctypedef struct va_list:
        pass
    void va_start(va_list arguments, const char* last)
    void va_end(va_list arguments)
    int vsnprintf(char* out, size_t size, const char* format, va_list arguments)

cdef extern from "<stdlib.h>" nogil:
    long long abs "llabs" (long long number)  # Cython's own may raise, and so would need Python

cdef extern from "base/intrinsics/bits.h" nogil:
    bint PGNLAKE_DEBUG
    bint likely "likely_" (bint condition)
    bint unlikely "unlikely_" (bint condition)
    void prefetch(const void* address)  # any address is safe
    void allow_reading_ahead(const void* start, size_t size, bint is_allowed)
    size_t lsb(uint64_t bits)  # `bits` must not be 0
    size_t msb(uint64_t bits)  # `bits` must not be 0
    int popcount(uint64_t bits)
    uint64_t swap_bytes(uint64_t word)
    uint64_t load64(const void* source)
    void store64(void* target, uint64_t word)
    uint64_t bytes_below(uint64_t word, uint8_t bound)
    uint64_t bytes_equal(uint64_t word, uint8_t value)
    uint64_t first_bytes(uint64_t word, size_t count)
    uint64_t top_bits(uint64_t flags)

cdef extern from "base/intrinsics/text_vectors.h" nogil:
    size_t word_size(Cursor at)
    uint64_t spaces_of_32(Cursor at)
    uint64_t matches_of_32(Cursor at, uint8_t value)
    uint64_t differences_of_32(Cursor at, Cursor other)
    uint64_t braces_of_64(Cursor at)
    size_t text_before(Cursor at, uint8_t a, uint8_t b)
    Cursor find_special(Cursor at, Cursor end, uint8_t a, uint8_t b)
    uint64_t punctuation_of_32(Cursor at)
    Cursor find_punctuation(Cursor at, Cursor end)
    Cursor find_nul_or_high(Cursor at, Cursor end)
    int64_t count_line_breaks(Cursor at, Cursor stop, Cursor end)

cdef extern from "base/intrinsics/board_vectors.h" nogil:
    bint meets_slider(const uint64_t* rays, uint64_t occupied, uint64_t straight, uint64_t diagonal)
    void spell_codes(uint8_t* out, Cursor codes, Cursor letters, Cursor sources, Cursor filler)

cdef extern from "base/intrinsics/threads.h" nogil:
    size_t THREAD_MEMORY_SIZE
    void* thread_memory()
    void lock_start_up()
    void unlock_start_up()
