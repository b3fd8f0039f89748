/* Scanning text. No function reads at or past `end`. */
#ifndef PGNLAKE_TEXT_H
#define PGNLAKE_TEXT_H

#include "bits.h"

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

/* A bit for each of the 32 bytes at `at` that is `value`. */
static inline uint64_t matches_of_32(const uint8_t *at, uint8_t value) {
#ifdef __AVX2__
    return mask_equal(load256(at), value);
#else
    uint64_t mask = 0;
    for (int shift = 0; shift < 32; shift += 8) mask |= top_bits(bytes_equal(load64(at + shift), value)) << shift;
    return mask;
#endif
}

/* A bit for each of the 32 bytes at `at` that differs from its fellow at `other`. */
static inline uint64_t differences_of_32(const uint8_t *at, const uint8_t *other) {
#ifdef __AVX2__
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load256(at), load256(other)));
#else
    uint64_t same = 0;
    for (int shift = 0; shift < 32; shift += 8)
        same |= top_bits(bytes_below(load64(at + shift) ^ load64(other + shift), 1)) << shift;
    return (uint32_t)~same;
#endif
}

/* A bit for each of the 64 bytes at `at` that is a brace, a bar or a tilde, or is not printable ASCII. */
static inline uint64_t braces_of_64(const uint8_t *at) {
#ifdef __AVX2__
    /* The addition carries the braces and all above them past the sign. */
    const __m256i shift = _mm256_set1_epi8((char)(0x80 - '{')), least = _mm256_set1_epi8(' ' + 0x80 - '{');
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(least, _mm256_add_epi8(load256(at), shift)));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(least, _mm256_add_epi8(load256(at + 32), shift)));
    return low | high << 32;
#else
    uint64_t mask = 0;
    for (int shift = 0; shift < 64; shift += 8) {
        uint64_t word = load64(at + shift);
        mask |= top_bits(bytes_below(word, ' ') | (~bytes_below(word, '{') & EACH_BYTE(0x80))) << shift;
    }
    return mask;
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

static inline int is_punctuation(uint8_t byte) {
    const uint64_t below_64 = 0x0C00A720FFFFFFFFULL, from_64 = 0x2800000008000001ULL;
    return byte >= 0x80 || (byte < 64 ? below_64 : from_64) >> (byte & 63) & 1;
}

/* A bit for each of the 32 bytes at `at` that is one of @[{}%()*-/:; or is not printable ASCII. */
static inline uint64_t punctuation_of_32(const uint8_t *at) {
#ifdef __AVX2__
    /* A byte is one of them if the rows for its low and its high four bits share a bit. */
    const __m256i by_low = _mm256_broadcastsi128_si256(_mm_setr_epi8(5, 1, 1, 1, 1, 3, 1, 1, 3, 3, 11, 57, 1, 35, 1, 3));
    const __m256i by_high = _mm256_broadcastsi128_si256(_mm_setr_epi8(1, 1, 2, 8, 4, 16, 0, 32, 1, 1, 1, 1, 1, 1, 1, 1));
    const __m256i four_bits = _mm256_set1_epi8(15);
    __m256i block = load256(at);
    __m256i low = _mm256_shuffle_epi8(by_low, _mm256_and_si256(block, four_bits));
    __m256i high = _mm256_shuffle_epi8(by_high, _mm256_and_si256(_mm256_srli_epi16(block, 4), four_bits));
    return (uint32_t)~mask_equal(_mm256_and_si256(low, high), 0);
#else
    uint64_t mask = 0;
    for (int index = 0; index < 32; index++) mask |= (uint64_t)is_punctuation(at[index]) << index;
    return mask;
#endif
}

/* The first such byte; else `end`. */
static inline const uint8_t *find_punctuation(const uint8_t *at, const uint8_t *end) {
#ifdef __AVX2__
    for (; end - at >= 32; at += 32) {
        uint64_t found = punctuation_of_32(at);
        if (found) return at + lsb(found);
    }
#endif
    while (at < end && !is_punctuation(*at)) at++;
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

/* The first byte that is NUL or is not ASCII; else `end`. */
static inline const uint8_t *find_nul_or_high(const uint8_t *at, const uint8_t *end) {
#ifdef __AVX2__
    const __m256i one = _mm256_set1_epi8(1);
    for (; end - at >= 128; at += 128) {
        __m256i least = _mm256_min_epi8(_mm256_min_epi8(load256(at), load256(at + 32)),
                                        _mm256_min_epi8(load256(at + 64), load256(at + 96)));
        if (_mm256_movemask_epi8(_mm256_cmpgt_epi8(one, least))) break;
    }
    for (; end - at >= 32; at += 32) {
        uint32_t found = _mm256_movemask_epi8(_mm256_cmpgt_epi8(one, load256(at)));
        if (found) return at + _tzcnt_u32(found);
    }
#endif
    while (end - at >= 8 && !((load64(at) | (load64(at) - EACH_BYTE(1))) & EACH_BYTE(0x80))) at += 8;
    while (at < end && (int8_t)*at > 0) at++;
    return at;
}

#endif
