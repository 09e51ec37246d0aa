// Runs to pixels. The planes decide how many values a stretch takes, and that is checked against
// what is there before any is read. Where it is written depends on the count of pixels alone.
#include <stdlib.h>

#include "api/core/runs/cursor.h"
#include "pipelines/values/parallel.h"

enum {
    STRETCH_WORDS = 32, // few enough for their values to stay in the nearest cache
    LANES = 8,
    // A result this large will not stay in the cache, so it is written past it.
    STREAMED_BYTES = 8 << 20,
};

struct runs_band {
    struct parallel_loop job;
    const struct runs_canvas *canvas;
    size_t first_block, value_count;
    const uint8_t *values;
    size_t first_own; // the index of the band's first run: 1 if the value before it is there too
    atomic_bool damaged;
};

INLINE void widen(unsigned value_size, unsigned size, const uint8_t *restrict values, size_t count,
                  uint8_t *restrict wide)
{
    if (value_size == size)
        memcpy(wide, values, count * size);
    for (size_t i = 0; value_size < size && i < count; i++) {
        if (size == sizeof(uint32_t) && value_size == sizeof(uint16_t)) { // the usual case
            ((uint32_t *)wide)[i] = ((const uint16_t *)values)[i];
        } else {
            uint64_t value = 0;
            memcpy(&value, values + i * value_size, value_size);
            memcpy(wide + i * size, &value, size);
        }
    }
}

// `value` points to that of the last run before the word.
INLINE void paint_word(unsigned size, struct word word, const uint8_t *restrict value,
                       uint8_t *restrict pixels)
{
    if (!word.mask) {
        memset(pixels, 0, WORD_PIXELS * size);
    } else if (!word.starts && word.mask == UINT64_MAX) {
        for (int i = 0; i < WORD_PIXELS; i++)
            memcpy(pixels + i * size, value, size);
    } else {
        for (int i = 0; i < WORD_PIXELS; i++, word.starts >>= 1, word.mask >>= 1) {
            uint64_t pixel = 0;
            value += (word.starts & 1) * size;
            memcpy(&pixel, value, size);
            pixel &= -(word.mask & 1);
            memcpy(pixels + i * size, &pixel, size);
        }
    }
}

#ifdef RUNS_X86
// For the starts among eight pixels: how many runs after the first pixel's each pixel lies.
static _Alignas(32) uint32_t ranks[256][LANES];

__attribute__((constructor)) static void fill_ranks(void)
{
    for (unsigned starts = 0; starts < 256; starts++)
        for (unsigned lane = 1; lane < LANES; lane++)
            ranks[starts][lane] = ranks[starts][lane - 1] + (starts >> lane & 1);
}

// Reads up to LANES values past the last that it uses.
WITH_AVX2 static inline void paint_word_with_avx2(struct word word, const uint32_t *value,
                                                  __m256i *pixels, bool streamed)
{
    const __m256i lane_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    for (int i = 0; i < WORD_PIXELS / LANES; i++, word.starts >>= LANES, word.mask >>= LANES) {
        unsigned starts = word.starts & 255;
        __m256i near = _mm256_loadu_si256((const __m256i *)(value + (starts & 1)));
        __m256i spread = _mm256_permutevar8x32_epi32(near, *(const __m256i *)ranks[starts]);
        __m256i in_mask = _mm256_and_si256(_mm256_set1_epi32((int)(word.mask & 255)), lane_bits);
        __m256i painted = _mm256_sign_epi32(spread, in_mask);
        if (streamed)
            _mm256_stream_si256(pixels + i, painted);
        else
            _mm256_storeu_si256(pixels + i, painted);
        value += __builtin_popcount(starts);
    }
}
#endif

INLINE void paint_stretch(unsigned size, bool avx2, const struct runs_canvas *canvas,
                          const struct word *words, size_t first, size_t end, const uint8_t *value)
{
    const size_t count = canvas->layout.pixel_count;
    uint8_t *pixels = (uint8_t *)canvas->pixels + first * WORD_PIXELS * size;
    for (size_t word = first; word < end; word++, words++, pixels += WORD_PIXELS * size) {
        if (word == count / WORD_PIXELS) {
            uint8_t whole[WORD_PIXELS * sizeof(uint64_t)];
            paint_word(size, *words, value, whole);
            memcpy(pixels, whole, count % WORD_PIXELS * size);
#ifdef RUNS_X86
        } else if (avx2 && size == sizeof(uint32_t)) {
            bool streamed = count * size >= STREAMED_BYTES && (uintptr_t)pixels % 32 == 0;
            paint_word_with_avx2(*words, (const uint32_t *)value, (__m256i *)pixels, streamed);
#endif
        } else {
            paint_word(size, *words, value, pixels);
        }
        value += (size_t)__builtin_popcountll(words->starts) * size;
    }
    (void)avx2;
}

INLINE bool paint_block(unsigned size, bool avx2, const struct runs_band *band, size_t block)
{
    const struct runs_canvas *canvas = band->canvas;
    const struct runs_layout *layout = &canvas->layout;
    const size_t word_count = divide_up(layout->pixel_count, WORD_PIXELS);
    const size_t end = lesser((block + 1) * BLOCK_WORDS, word_count);
    const size_t base = layout->index[band->first_block];
    if (layout->index[block] < base || (!block && base))
        return false;
    size_t run = layout->index[block] - base;
    for (struct cursor cursor = cursor_at(layout, block); cursor.word < end;) {
        struct word words[STRETCH_WORDS];
        size_t first = cursor.word, length = lesser(STRETCH_WORDS, end - first), runs = 0;
        for (size_t i = 0; i < length; i++) {
            words[i] = cursor_next(&cursor);
            runs += (size_t)__builtin_popcountll(words[i].starts);
        }
        if (run + runs > band->value_count)
            return false;
        _Alignas(32) uint8_t wide[(1 + STRETCH_WORDS * WORD_PIXELS + LANES) * sizeof(uint64_t)];
        size_t before = run + band->first_own > 0; // whether a run came before the stretch
        memset(wide, 0, size);
        FOR_SIZE(canvas->value_size, widen, size,
                 band->values + (run + band->first_own - before) * canvas->value_size,
                 before + runs, wide + (1 - before) * size);
        paint_stretch(size, avx2, canvas, words, first, cursor.word, wide);
        run += runs;
    }
    return base + run == (end < word_count ? layout->index[block + 1] : layout->run_count);
}

static void paint_piece_plainly(void *context, size_t piece)
{
    struct runs_band *band = context;
    if (!FOR_SIZE(band->canvas->size, paint_block, false, band, band->first_block + piece))
        band->damaged = true;
}

WITH_AVX2 static void paint_piece_with_avx2(void *context, size_t piece)
{
    struct runs_band *band = context;
    if (!FOR_SIZE(band->canvas->size, paint_block, true, band, band->first_block + piece))
        band->damaged = true;
#ifdef RUNS_X86
    _mm_sfence();
#endif
}

bool runs_finish(struct runs_canvas *canvas)
{
    if (canvas->band) {
        parallel_finish(&canvas->band->job);
        canvas->damaged |= canvas->band->damaged;
        free(canvas->band);
        canvas->band = NULL;
    }
    return !canvas->damaged;
}

static void begin_band(struct runs_canvas *canvas, size_t first_block, size_t end_block,
                       const void *values, size_t value_count, size_t first_own)
{
    bool possible = canvas->layout.row && canvas->value_size &&
                    canvas->value_size <= canvas->size && first_block < end_block &&
                    end_block <= divide_up(canvas->layout.pixel_count, RUNS_BLOCK_PIXELS);
    struct runs_band *band = runs_finish(canvas) && possible ? malloc(sizeof *band) : NULL;
    if (!band) {
        canvas->damaged = true;
        return;
    }
    *band =
        (struct runs_band){.job = {.work = HAS_AVX2 ? paint_piece_with_avx2 : paint_piece_plainly,
                                   .context = band,
                                   .count = end_block - first_block,
                                   .threads = canvas->threads},
                           .canvas = canvas,
                           .first_block = first_block,
                           .value_count = value_count,
                           .values = values,
                           .first_own = first_own};
    canvas->band = band;
    parallel_begin(&band->job);
}

void runs_paint(struct runs_canvas *canvas, size_t first_block, size_t end_block,
                const void *values, size_t value_count)
{
    begin_band(canvas, first_block, end_block, values, value_count, 1);
}

bool runs_paint_all(struct runs_canvas *canvas, const void *values)
{
    const struct runs_layout *layout = &canvas->layout;
    begin_band(canvas, 0, divide_up(layout->pixel_count, RUNS_BLOCK_PIXELS), values ? values : "",
               layout->run_count, 0);
    return runs_finish(canvas);
}
