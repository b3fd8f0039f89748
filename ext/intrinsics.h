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
static inline __m256i lanes_equal(__m256i block, uint8_t value) {
    return _mm256_cmpeq_epi8(block, _mm256_set1_epi8((char)value));
}
static inline uint32_t mask_equal(__m256i block, uint8_t value) {
    return (uint32_t)_mm256_movemask_epi8(lanes_equal(block, value));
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

/* How many of the 64 bytes at `at` are printable ASCII, and come before any brace, bar or tilde. */
static inline size_t text_before_brace(const uint8_t *at) {
#ifdef __AVX2__
    /* The addition carries the braces and all above them past the sign. */
    const __m256i shift = _mm256_set1_epi8((char)(0x80 - '{')), least = _mm256_set1_epi8(' ' + 0x80 - '{');
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(least, _mm256_add_epi8(load256(at), shift)));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(least, _mm256_add_epi8(load256(at + 32), shift)));
    return _tzcnt_u64(low | high << 32);
#else
    for (size_t size = 0; size < 64; size += 8) {
        uint64_t word = load64(at + size);
        uint64_t found = bytes_below(word, ' ') | (~bytes_below(word, '{') & EACH_BYTE(0x80));
        if (found) return size + (lsb(found) >> 3);
    }
    return 64;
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

/* How many of the 32 bytes at `at` are printable ASCII, and come before any `a` or `b`. */
static inline size_t text_before(const uint8_t *at, uint8_t a, uint8_t b) {
#ifdef __AVX2__
    __m256i block = load256(at);
    /* The comparison is signed, so it takes in the bytes from 0x80 up. */
    __m256i found = _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), block);
    found = _mm256_or_si256(found, _mm256_or_si256(lanes_equal(block, a), lanes_equal(block, b)));
    return _tzcnt_u32((uint32_t)_mm256_movemask_epi8(found));
#else
    for (size_t size = 0; size < 32; size += 8) {
        uint64_t word = load64(at + size);
        uint64_t found = bytes_below(word, ' ') | (word & EACH_BYTE(0x80)) | bytes_equal(word, a) | bytes_equal(word, b);
        if (found) return size + (lsb(found) >> 3);
    }
    return 32;
#endif
}

/* The first `a` or `b`, or byte that is not printable ASCII; else `end`. */
static inline const uint8_t *find_special(const uint8_t *at, const uint8_t *end, uint8_t a, uint8_t b) {
    for (; end - at >= 32; at += 32) {
        size_t size = text_before(at, a, b);
        if (size < 32) return at + size;
    }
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

#ifdef __AVX2__
static inline int line_breaks_of_32(const uint8_t *at) {
    __m256i lone_returns = _mm256_andnot_si256(lanes_equal(load256(at + 1), '\n'), lanes_equal(load256(at), '\r'));
    return popcount((uint32_t)_mm256_movemask_epi8(_mm256_or_si256(lanes_equal(load256(at), '\n'), lone_returns)));
}
#endif

/* The line breaks in [at, stop): each LF, and each CR with no LF after it. Looks one byte past `stop`. */
static inline int64_t count_line_breaks(const uint8_t *at, const uint8_t *stop, const uint8_t *end) {
    int64_t breaks = 0;
#ifdef __AVX2__
    for (; stop - at > 128; at += 128) {
        __m256i controls = _mm256_min_epu8(_mm256_min_epu8(load256(at), load256(at + 32)),
                                           _mm256_min_epu8(load256(at + 64), load256(at + 96)));
        if (!mask_equal(_mm256_max_epu8(controls, _mm256_set1_epi8('\r')), '\r')) continue;
        for (int offset = 0; offset < 128; offset += 32) breaks += line_breaks_of_32(at + offset);
    }
    for (; stop - at > 32; at += 32) breaks += line_breaks_of_32(at);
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

/* Writes 16 bytes. Each is that of `filler`, unless `sources` names one of the 8 `codes` for it, by a number
   below 8; then it is the letter that the code picks from the 16 `letters`. Other sources must be 0x80. */
static inline void spell_codes(uint8_t *out, const uint8_t *codes, const uint8_t *letters, const uint8_t *sources,
                               const uint8_t *filler) {
#ifdef __AVX2__
    __m128i spelt = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)letters), _mm_loadl_epi64((const __m128i *)codes));
    spelt = _mm_shuffle_epi8(spelt, _mm_loadu_si128((const __m128i *)sources));
    _mm_storeu_si128((__m128i *)out, _mm_or_si128(spelt, _mm_loadu_si128((const __m128i *)filler)));
#else
    memcpy(out, filler, 16);
    for (int at = 0; at < 8; at++) out[at] |= letters[codes[sources[at] & 7] & 15] & ((sources[at] >> 7) - 1);
#endif
}

#endif
