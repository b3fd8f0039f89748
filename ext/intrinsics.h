/* Bit and byte primitives. With __AVX2__ they use vector instructions; without, plain C.
   No function reads at or past `end`. */
#ifndef PGNLAKE_INTRINSICS_H
#define PGNLAKE_INTRINSICS_H

#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "pgnlake needs a little-endian machine"
#endif

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__GNUC__)
#define likely_(condition) __builtin_expect(!!(condition), 1)
#define unlikely_(condition) __builtin_expect(!!(condition), 0)
#define prefetch(address) __builtin_prefetch(address)
static inline size_t lsb(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }
static inline size_t msb(uint64_t bits) { return 63 ^ (unsigned)__builtin_clzll(bits); }
#else
#include <intrin.h>
#define likely_(condition) (condition)
#define unlikely_(condition) (condition)
#define prefetch(address) ((void)0)
static inline size_t lsb(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
static inline size_t msb(uint64_t bits) { unsigned long at; _BitScanReverse64(&at, bits); return at; }
#endif

/* Reading ahead of a fault in a mapped file would make a cold look-up ten times slower. */
#if defined(__unix__) || defined(__APPLE__)
#include <sys/mman.h>
static inline void expect_scattered_reads(const void *start, size_t size) {
    posix_madvise((void *)start, size, POSIX_MADV_RANDOM);
}
#else
#define expect_scattered_reads(start, size) ((void)0)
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

/* Eight bytes that are each 0 or 0x80, as eight bits. */
static inline uint64_t top_bits(uint64_t flags) { return (flags >> 7) * 0x0102040810204080ULL >> 56; }

#ifdef __AVX2__
static inline __m256i load256(const uint8_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
static inline uint32_t mask_equal(__m256i block, uint8_t value) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(block, _mm256_set1_epi8((char)value)));
}
#endif

/* A bit for each of the 64 bytes at `at` that is `value`. */
static inline uint64_t mask_of_64(const uint8_t *at, uint8_t value) {
#ifdef __AVX2__
    return mask_equal(load256(at), value) | (uint64_t)mask_equal(load256(at + 32), value) << 32;
#else
    uint64_t mask = 0;
    for (int shift = 0; shift < 64; shift += 8) mask |= top_bits(bytes_equal(load64(at + shift), value)) << shift;
    return mask;
#endif
}

/* How many of the 8 bytes at `at` come before a space or a control byte. */
static inline size_t word_size(const uint8_t *at) {
#ifdef __AVX2__
    __m128i word = _mm_loadl_epi64((const __m128i *)at);
    return _tzcnt_u32(_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(word, _mm_set1_epi8(' ')), word)));
#else
    uint64_t spaces = bytes_below(load64(at), ' ' + 1);
    return spaces ? lsb(spaces) >> 3 : 8;
#endif
}

/* A bit for each of the 32 bytes at `at` that is a space or a control byte. */
static inline uint64_t spaces_of_32(const uint8_t *at) {
#ifdef __AVX2__
    __m256i block = load256(at);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(block, _mm256_set1_epi8(' ')), block));
#else
    uint64_t mask = 0;
    for (int shift = 0; shift < 32; shift += 8) mask |= top_bits(bytes_below(load64(at + shift), ' ' + 1)) << shift;
    return mask;
#endif
}

/* The first `count` bytes of `word`, or all of it for a count from 8 to 31. */
static inline uint64_t first_bytes_or_all(uint64_t word, size_t count) {
#ifdef __AVX2__
    return _bzhi_u64(word, (unsigned)(8 * count));
#else
    return count < 8 ? word & ((1ULL << 8 * count) - 1) : word;
#endif
}

/* The first `a` or `b`, or byte that is not printable ASCII; else `end`. */
static inline const uint8_t *find_special(const uint8_t *at, const uint8_t *end, uint8_t a, uint8_t b) {
#ifdef __AVX2__
    for (; end - at >= 32; at += 32) {
        __m256i block = load256(at);
        /* The comparison is signed, so it takes in the bytes from 0x80 up. */
        uint32_t found = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(' '), block));
        found |= mask_equal(block, a) | mask_equal(block, b);
        if (found) return at + lsb(found);
    }
#else
    for (; end - at >= 8; at += 8) {
        uint64_t word = load64(at);
        uint64_t found = bytes_below(word, ' ') | (word & EACH_BYTE(0x80));
        found |= bytes_equal(word, a) | bytes_equal(word, b);
        if (found) return at + (lsb(found) >> 3);
    }
#endif
    while (at < end && *at != a && *at != b && *at >= ' ' && *at < 0x80) at++;
    return at;
}

/* The first of @[{}%()*-/:; or byte that is not printable ASCII; else `end`. */
static inline const uint8_t *find_punctuation(const uint8_t *at, const uint8_t *end) {
#ifdef __AVX2__
    /* A byte is one of them if the rows for its low and its high four bits share a bit. */
    const __m256i by_low = _mm256_broadcastsi128_si256(_mm_setr_epi8(5, 1, 1, 1, 1, 3, 1, 1, 3, 3, 11, 57, 1, 35, 1, 3));
    const __m256i by_high = _mm256_broadcastsi128_si256(_mm_setr_epi8(1, 1, 2, 8, 4, 16, 0, 32, 1, 1, 1, 1, 1, 1, 1, 1));
    const __m256i four_bits = _mm256_set1_epi8(15);
    for (; end - at >= 32; at += 32) {
        __m256i block = load256(at);
        __m256i low = _mm256_shuffle_epi8(by_low, _mm256_and_si256(block, four_bits));
        __m256i high = _mm256_shuffle_epi8(by_high, _mm256_and_si256(_mm256_srli_epi16(block, 4), four_bits));
        uint32_t found = ~mask_equal(_mm256_and_si256(low, high), 0);
        if (found) return at + lsb(found);
    }
#endif
    while (at < end && *at >= ' ' && *at < 0x80 && !memchr("@[{}%()*-/:;", *at, 12)) at++;
    return at;
}

/* The line breaks in [at, stop): each LF, and each CR with no LF after it. Looks one byte past `stop`. */
static inline int64_t count_line_breaks(const uint8_t *at, const uint8_t *stop, const uint8_t *end) {
    int64_t breaks = 0;
#ifdef __AVX2__
    for (; stop - at > 32; at += 32) {
        __m256i block = load256(at);
        uint32_t lone_returns = mask_equal(block, '\r') & ~mask_equal(load256(at + 1), '\n');
        breaks += popcount(mask_equal(block, '\n') | lone_returns);
    }
#endif
    for (; stop - at > 8; at += 8) {
        uint64_t word = load64(at);
        uint64_t lone_returns = bytes_equal(word, '\r') & ~bytes_equal(load64(at + 1), '\n');
        breaks += (int64_t)((((bytes_equal(word, '\n') | lone_returns) >> 7) * EACH_BYTE(1)) >> 56);
    }
    for (; at < stop; at++) breaks += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return breaks;
}

/* Whether, on any of eight rays, the nearest occupied square holds a slider: a `straight` one on the even rays,
   and a `diagonal` one on the odd. The first four rays run to higher bits, and the rest to lower. */
static inline int meets_slider(const uint64_t *rays, uint64_t occupied, uint64_t straight, uint64_t diagonal) {
#ifdef __AVX2__
    __m256i all = _mm256_set1_epi64x((long long)occupied);
    __m256i sliders = _mm256_broadcastsi128_si256(_mm_set_epi64x((long long)diagonal, (long long)straight));
    __m256i up = _mm256_and_si256(all, load256((const uint8_t *)rays));
    __m256i down = _mm256_and_si256(all, load256((const uint8_t *)(rays + 4)));
    __m256i nearest_up = _mm256_and_si256(up, _mm256_sub_epi64(_mm256_setzero_si256(), up));
    __m256i leads_down = _mm256_cmpgt_epi64(_mm256_and_si256(sliders, down), _mm256_andnot_si256(sliders, down));
    return !_mm256_testz_si256(_mm256_or_si256(nearest_up, leads_down), sliders);
#else
    uint64_t met = 0;
    for (int ray = 0; ray < 4; ray++) {
        uint64_t sliders = ray & 1 ? diagonal : straight;
        uint64_t up = occupied & rays[ray], down = occupied & rays[ray + 4];
        met |= (up & (0 - up) & sliders) | ((down & sliders) > (down & ~sliders));
    }
    return met != 0;
#endif
}

/* Byte i of the result is table[byte i of `indexes`], or 0 where that byte has its top bit set.
   The table is 16 bytes: `low`, then `high`. */
static inline uint64_t shuffle_bytes(uint64_t low, uint64_t high, uint64_t indexes) {
#ifdef __AVX2__
    __m128i table = _mm_set_epi64x((long long)high, (long long)low);
    return (uint64_t)_mm_cvtsi128_si64(_mm_shuffle_epi8(table, _mm_cvtsi64_si128((long long)indexes)));
#else
    uint8_t table[16];
    uint64_t result = 0;
    store64(table, low);
    store64(table + 8, high);
    for (int shift = 0; shift < 64; shift += 8) result |= (uint64_t)table[(indexes >> shift) & 15] << shift;
    return result & ~(((indexes >> 7) & EACH_BYTE(1)) * 0xff);
#endif
}

#endif
