// From pixels to their runs and back, for a few of either, with nothing painted.
#include "api/core/runs/cursor.h"

INLINE bool find_runs(const struct runs_layout *layout, uint64_t *numbers, size_t count)
{
    struct cursor cursor = {0};
    struct word word = {0};
    size_t runs = 0; // that start before the cursor
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= layout->pixel_count)
            return false;
        size_t wanted = numbers[i] / WORD_PIXELS, block = wanted / BLOCK_WORDS;
        if (cursor.word <= block * BLOCK_WORDS || cursor.word > wanted + 1) {
            cursor = cursor_at(layout, block);
            runs = layout->index[block];
        }
        while (cursor.word <= wanted) {
            word = cursor_next(&cursor);
            runs += (size_t)__builtin_popcountll(word.starts);
        }
        unsigned bit = numbers[i] % WORD_PIXELS;
        size_t run = runs - (size_t)__builtin_popcountll(word.starts >> bit >> 1);
        if (run > layout->run_count)
            return false;
        numbers[i] = word.mask >> bit & 1 ? run : 0;
    }
    return true;
}

WITH_AVX2 static bool find_runs_with_avx2(const struct runs_layout *layout, uint64_t *numbers,
                                          size_t count)
{
    return find_runs(layout, numbers, count);
}

bool runs_of_pixels(const struct runs_layout *layout, uint64_t *numbers, size_t count)
{
    return layout->row && (HAS_AVX2 ? find_runs_with_avx2(layout, numbers, count)
                                    : find_runs(layout, numbers, count));
}

bool runs_first_pixels(const struct runs_layout *layout, uint64_t *numbers, size_t count)
{
    if (!layout->row)
        return false;
    struct cursor cursor = cursor_at(layout, 0);
    uint64_t starts = 0;
    size_t runs = 0; // that start before the cursor
    for (size_t i = 0; i < count; i++) {
        while (runs <= numbers[i]) {
            if (cursor.word * WORD_PIXELS >= layout->pixel_count)
                return false;
            starts = cursor_next(&cursor).starts;
            runs += (size_t)__builtin_popcountll(starts);
        }
        uint64_t later = starts;
        size_t run = runs - (size_t)__builtin_popcountll(starts);
        if (numbers[i] < run)
            return false;
        for (; run < numbers[i]; run++)
            later &= later - 1;
        numbers[i] = (cursor.word - 1) * WORD_PIXELS + (size_t)__builtin_ctzll(later);
    }
    return true;
}
