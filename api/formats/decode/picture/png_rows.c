#include "api/formats/decode/picture/png_rows.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/common/deflate.h"

enum {
    CHUNK_FRAME = 12, // its length, name and checksum
    MOST_BYTES = 64 << 20,
    ROOM_PER_BYTE = 8, // so that a request that fits through libpng is not short of memory here
    WORD = sizeof(uint64_t),
};

// Joins the data of the IDAT chunks, and checks the file from there to its end.
static bool join_data(struct bytes chunks, uint8_t *joined, size_t *size)
{
    bool past_data = false;
    for (size_t at = 0; chunks.size - at >= CHUNK_FRAME;) {
        size_t length = png_get_uint_32(chunks.data + at);
        const uint8_t *name = chunks.data + at + 4, *data = name + 4;
        if (length > chunks.size - at - CHUNK_FRAME ||
            libdeflate_crc32(0, name, 4 + length) != png_get_uint_32(data + length))
            return false;
        if (memcmp(name, "IDAT", 4) == 0 && !past_data) {
            memcpy(joined + *size, data, length);
            *size += length;
        } else if (name[0] < 'a') { // it is not optional
            return memcmp(name, "IEND", 4) == 0;
        } else {
            past_data = true;
        }
        at += CHUNK_FRAME + length;
    }
    return false;
}

static bool has_known_filters(const struct png_rows *rows)
{
    for (size_t y = 0; y < rows->count; y++)
        if (rows->filtered[y * (rows->size + 1)] >= PNG_FILTER_VALUE_LAST)
            return false;
    return true;
}

// A row of zeros goes before the first, for the filters that look up.
bool png_rows_inflate(struct arena *arena, struct bytes chunks, struct png_rows *rows)
{
    size_t stride = rows->size + 1, size = rows->count * stride, packed_size = 0;
    size_t memory = chunks.size + stride + size;
    if (size > MOST_BYTES || !inflates_briefly(chunks.size, size) ||
        !arena_can_charge(arena, memory * ROOM_PER_BYTE))
        return false;
    // Staging memory is pooled. Faulting in fresh pages would take longer than all the rest.
    uint8_t *packed = arena_alloc_staged(arena, memory);
    if (!packed)
        return false;
    rows->memory = packed;
    rows->filtered = (uint8_t *)memset(packed + chunks.size, 0, stride) + stride;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool inflated = decompressor && join_data(chunks, packed, &packed_size) &&
                    libdeflate_zlib_decompress(decompressor, packed, packed_size, rows->filtered,
                                               size, NULL) == LIBDEFLATE_SUCCESS &&
                    has_known_filters(rows);
    libdeflate_free_decompressor(decompressor);
    if (!inflated)
        arena_free(arena, packed);
    return inflated;
}

static bool is_zero_word(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, WORD);
    return word == 0;
}

// How many whole words of zeros there are from `x` on, in bytes.
static size_t count_zeros(const uint8_t *row, size_t x, size_t size)
{
    size_t end = x;
    while (size - end >= WORD && is_zero_word(row + end))
        end += WORD;
    return end - x;
}

static uint8_t predict_paeth(int left, int up, int corner)
{
    int from_left = abs(up - corner), from_up = abs(left - corner);
    int from_corner = abs(left + up - 2 * corner);
    int nearer = from_up <= from_corner ? up : corner;
    return (uint8_t)(from_left <= from_up && from_left <= from_corner ? left : nearer);
}

// These two are inlined with a constant `step` of 1 for masks.
static inline void undo_sub(uint8_t *row, size_t size, size_t step)
{
    for (size_t x = step; x < size;) {
        size_t flat = step == 1 ? count_zeros(row, x, size) : 0;
        memset(row + x, row[x - 1], flat);
        x += flat;
        for (size_t end = step == 1 && size - x > WORD ? x + WORD : size; x < end; x++)
            row[x] += row[x - step];
    }
}

// Where the pixel to the left equals the one above it, zeros repeat the row above.
static inline void undo_paeth(uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                              size_t step)
{
    for (size_t x = 0; x < step; x++)
        row[x] += above[x];
    for (size_t x = step; x < size;) {
        size_t flat = size - x >= WORD && is_zero_word(row + x) &&
                              memcmp(row + x - step, above + x - step, step) == 0
                          ? count_zeros(row, x, size)
                          : 0;
        memcpy(row + x, above + x, flat);
        x += flat;
        for (size_t end = size - x > WORD ? x + WORD : size; x < end; x++)
            row[x] += predict_paeth(row[x - step], above[x], above[x - step]);
    }
}

static void undo_up(uint8_t *restrict row, const uint8_t *restrict above, size_t size)
{
    for (size_t x = 0; x < size; x++)
        row[x] += above[x];
}

static void undo_average(uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                         size_t step)
{
    for (size_t x = 0; x < size; x++)
        row[x] += ((x < step ? 0 : row[x - step]) + above[x]) / 2;
}

const uint8_t *png_rows_restore(const struct png_rows *rows, size_t y)
{
    size_t size = rows->size, step = rows->pixel_size;
    uint8_t *row = rows->filtered + y * (size + 1) + 1, filter = row[-1];
    const uint8_t *above = row - (size + 1);
    if (filter == PNG_FILTER_VALUE_SUB && step == 1)
        undo_sub(row, size, 1);
    else if (filter == PNG_FILTER_VALUE_SUB)
        undo_sub(row, size, step);
    else if (filter == PNG_FILTER_VALUE_UP)
        undo_up(row, above, size);
    else if (filter == PNG_FILTER_VALUE_AVG)
        undo_average(row, above, size, step);
    else if (filter == PNG_FILTER_VALUE_PAETH && step == 1)
        undo_paeth(row, above, size, 1);
    else if (filter == PNG_FILTER_VALUE_PAETH)
        undo_paeth(row, above, size, step);
    return row;
}
