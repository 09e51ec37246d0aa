// A filter looks at the pixels to the left, above, and above to the left. So bands that open with a
// row that does not look up are independent. Otherwise the rows are cut into tiles, and the tiles
// of each diagonal are independent: a wavefront.
#include "api/formats/decode/picture/png_filters.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/values/parallel.h"

enum {
    WORD = sizeof(uint64_t),
    BAND_BYTES = 1 << 20,
    LEAST_TILE_WIDTH = 1024, // in bytes
    LEAST_BANDS = 4,
};

static uint8_t filter_of(const struct filtered_rows *rows, size_t y)
{
    return rows->data[y * (rows->size + 1)];
}

bool png_filters_are_known(const struct filtered_rows *rows)
{
    for (size_t y = 0; y < rows->count; y++)
        if (filter_of(rows, y) >= PNG_FILTER_VALUE_LAST)
            return false;
    return true;
}

static bool is_zero_word(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, WORD);
    return word == 0;
}

// How many whole words of zeros there are from `x` on, in bytes.
static size_t count_zeros(const uint8_t *row, size_t x, size_t end)
{
    size_t at = x;
    while (end - at >= WORD && is_zero_word(row + at))
        at += WORD;
    return at - x;
}

// The nearest of the three to left + up - corner, in a form that compiles with no branch.
static inline uint8_t predict_paeth(int left, int up, int corner)
{
    int low = left < up ? left : up, high = left < up ? up : left;
    int balance = 3 * corner - left - up;
    int unless_high = high <= balance ? low : corner;
    return (uint8_t)(balance <= low ? high : unless_high);
}

// These restore the bytes from `x`, which is past the first pixel, up to `end`. They are inlined
// with a constant `step`, which keeps the pixel to the left in registers.
static inline void undo_sub(uint8_t *row, size_t x, size_t end, size_t step)
{
    // Zeros repeat the pixel to the left, and a mask is mostly those.
    for (uint8_t left = row[x - 1]; step == 1 && end - x >= WORD; x += WORD) {
        if (is_zero_word(row + x))
            memset(row + x, left, WORD);
        else
            for (size_t i = 0; i < WORD; i++)
                row[x + i] = left += row[x + i];
    }
    for (; x < end; x++)
        row[x] += row[x - step];
}

static inline void undo_average(uint8_t *restrict row, const uint8_t *restrict above, size_t x,
                                size_t end, size_t step)
{
    for (; x < end; x++)
        row[x] += (row[x - step] + above[x]) / 2;
}

// Where the pixel to the left equals the one above it, zeros repeat the row above.
static inline void undo_paeth(uint8_t *restrict row, const uint8_t *restrict above, size_t x,
                              size_t end, size_t step)
{
    while (x < end) {
        if (end - x >= WORD && is_zero_word(row + x) &&
            memcmp(row + x - step, above + x - step, step) == 0) {
            size_t flat = count_zeros(row, x, end);
            memcpy(row + x, above + x, flat);
            x += flat;
        }
        for (size_t stop = end - x > WORD * step ? x + WORD * step : end; x < stop; x++)
            row[x] += predict_paeth(row[x - step], above[x], above[x - step]);
    }
}

__attribute__((always_inline)) static inline void
undo_filter(uint8_t *restrict row, const uint8_t *restrict above, size_t x, size_t end, size_t step)
{
    uint8_t filter = row[-1];
    // With nothing to its left, a pixel is predicted from above alone.
    for (size_t stop = filter == PNG_FILTER_VALUE_UP ? end : step; x < stop; x++)
        row[x] += filter <= PNG_FILTER_VALUE_SUB   ? 0
                  : filter == PNG_FILTER_VALUE_AVG ? above[x] / 2
                                                   : above[x];
    if (filter == PNG_FILTER_VALUE_SUB)
        undo_sub(row, x, end, step);
    else if (filter == PNG_FILTER_VALUE_AVG)
        undo_average(row, above, x, end, step);
    else if (filter == PNG_FILTER_VALUE_PAETH)
        undo_paeth(row, above, x, end, step);
}

static void undo_tile(const struct filtered_rows *rows, size_t top, size_t bottom, size_t left,
                      size_t right)
{
    for (size_t y = top, stride = rows->size + 1; y < bottom; y++) {
        uint8_t *row = rows->data + y * stride + 1;
        if (rows->pixel_size == 1)
            undo_filter(row, row - stride, left, right, 1);
        else if (rows->pixel_size == 2)
            undo_filter(row, row - stride, left, right, 2);
        else if (rows->pixel_size == 3)
            undo_filter(row, row - stride, left, right, 3);
        else if (rows->pixel_size == 4)
            undo_filter(row, row - stride, left, right, 4);
        else
            undo_filter(row, row - stride, left, right, rows->pixel_size);
    }
}

struct tiling {
    const struct arena *arena;
    const struct filtered_rows *rows;
    size_t height, bands, columns;
    size_t diagonal, first_column; // of the tiles that are under way
};

static size_t band_top(const struct tiling *tiling, size_t band)
{
    return band < tiling->bands ? band * tiling->height : tiling->rows->count;
}

// The first row from a band's top on that needs none above it, or else the next band's top.
static size_t first_independent(const struct tiling *tiling, size_t band)
{
    size_t y = band_top(tiling, band), end = band_top(tiling, band + 1);
    while (band > 0 && y < end && filter_of(tiling->rows, y) > PNG_FILTER_VALUE_SUB)
        y++;
    return y;
}

static bool has_independent_bands(const struct tiling *tiling)
{
    for (size_t band = 1; band < tiling->bands; band++)
        if (first_independent(tiling, band) == band_top(tiling, band + 1))
            return false;
    return true;
}

static void undo_band(void *context, size_t band)
{
    const struct tiling *tiling = context;
    if (arena_is_wanted(tiling->arena))
        undo_tile(tiling->rows, first_independent(tiling, band),
                  first_independent(tiling, band + 1), 0, tiling->rows->size);
}

static void undo_diagonal_tile(void *context, size_t index)
{
    const struct tiling *tiling = context;
    size_t column = tiling->first_column + index, band = tiling->diagonal - column;
    size_t size = tiling->rows->size;
    undo_tile(tiling->rows, band_top(tiling, band), band_top(tiling, band + 1),
              size * column / tiling->columns, size * (column + 1) / tiling->columns);
}

bool png_undo_filters(struct arena *arena, const struct filtered_rows *rows)
{
    struct tiling tiling = {arena, rows, .height = BAND_BYTES / (rows->size + 1) + 1};
    tiling.bands = (rows->count + tiling.height - 1) / tiling.height;
    if (has_independent_bands(&tiling)) {
        parallel_for(tiling.bands, undo_band, &tiling);
        return arena_check_wanted(arena);
    }
    size_t most = tiling.bands < LEAST_BANDS ? 1 : rows->size / LEAST_TILE_WIDTH + 1;
    tiling.columns = parallel_cores() < most ? parallel_cores() : most;
    for (; tiling.diagonal + 1 < tiling.bands + tiling.columns; tiling.diagonal++) {
        size_t reached = tiling.diagonal + 1;
        tiling.first_column = reached > tiling.bands ? reached - tiling.bands : 0;
        parallel_for((reached < tiling.columns ? reached : tiling.columns) - tiling.first_column,
                     undo_diagonal_tile, &tiling);
        if (!arena_check_wanted(arena))
            return false;
    }
    return true;
}
