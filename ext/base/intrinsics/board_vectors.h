/* A board's rays and squares, several at a time. */
#ifndef PGNLAKE_BOARD_H
#define PGNLAKE_BOARD_H

#include "bits.h"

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
