/* Bit and byte primitives. Here and in the other headers, __AVX2__ chooses vector instructions over plain C. */
#ifndef PGNLAKE_BITS_H
#define PGNLAKE_BITS_H

#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pgnlake needs a little-endian machine"
#endif

/* A debug build checks every position that it replays. */
#ifndef PGNLAKE_DEBUG
#define PGNLAKE_DEBUG 0
#endif

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__GNUC__)
#define likely_(condition) __builtin_expect(!!(condition), 1)
#define unlikely_(condition) __builtin_expect(!!(condition), 0)
#define prefetch(address) __builtin_prefetch(address)
#define swap_bytes(word) __builtin_bswap64(word)
static inline size_t lsb(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }
static inline size_t msb(uint64_t bits) { return 63 ^ (unsigned)__builtin_clzll(bits); }
#else
#include <intrin.h>
#define likely_(condition) (condition)
#define unlikely_(condition) (condition)
#define prefetch(address) ((void)0)
#define swap_bytes(word) _byteswap_uint64(word)
static inline size_t lsb(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
static inline size_t msb(uint64_t bits) { unsigned long at; _BitScanReverse64(&at, bits); return at; }
#endif

/* Reading ahead of a fault in a mapped file would make a cold look-up ten times slower. */
#if defined(__unix__) || defined(__APPLE__)
#include <sys/mman.h>
#include <unistd.h>
static inline void allow_reading_ahead(const void *start, size_t size, int is_allowed) {
    size_t into_page = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    posix_madvise((char *)start - into_page, size + into_page, is_allowed ? POSIX_MADV_NORMAL : POSIX_MADV_RANDOM);
}
#else
#define allow_reading_ahead(start, size, is_allowed) ((void)0)
#endif

#define EACH_BYTE(value) (0x0101010101010101ULL * (uint8_t)(value))

static inline int popcount(uint64_t bits) {
#ifdef __AVX2__
    return (int)_mm_popcnt_u64(bits);
#else
    /* The compiler's builtin would be a library call on baseline x86-64. */
    bits -= (bits >> 1) & EACH_BYTE(0x55);
    bits = (bits & EACH_BYTE(0x33)) + ((bits >> 2) & EACH_BYTE(0x33));
    return (int)((((bits + (bits >> 4)) & EACH_BYTE(0x0f)) * EACH_BYTE(1)) >> 56);
#endif
}

static inline uint64_t load64(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
static inline void store64(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* The top bit of each byte of `word` that is below `bound`, which is at most 128. */
static inline uint64_t bytes_below(uint64_t word, uint8_t bound) {
    return ~(((word & EACH_BYTE(0x7f)) + EACH_BYTE(128 - bound)) | word) & EACH_BYTE(0x80);
}

static inline uint64_t bytes_equal(uint64_t word, uint8_t value) {
    return bytes_below(word ^ EACH_BYTE(value), 1);
}

/* The first `count` bytes of `word`, or all of it for a count from 8 to 31. */
static inline uint64_t first_bytes(uint64_t word, size_t count) {
#ifdef __AVX2__
    return _bzhi_u64(word, (unsigned)(8 * count));
#else
    return count < 8 ? word & ((1ULL << 8 * count) - 1) : word;
#endif
}

/* Eight bytes that are each 0 or 0x80, as eight bits. */
static inline uint64_t top_bits(uint64_t flags) { return (flags >> 7) * 0x0102040810204080ULL >> 56; }

#ifdef __AVX2__
static inline __m256i load256(const uint8_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
static inline __m256i lanes_equal(__m256i block, uint8_t value) {
    return _mm256_cmpeq_epi8(block, _mm256_set1_epi8((char)value));
}
static inline uint32_t mask_equal(__m256i block, uint8_t value) {
    return (uint32_t)_mm256_movemask_epi8(lanes_equal(block, value));
}
#endif

#endif
