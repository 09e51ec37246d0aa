#include "api/formats/decode/array/masked.h"

#include <string.h>

#include "pipelines/values/parallel.h"

enum { PIXELS_PER_PIECE = 1 << 18 };

bool check_array_mask(struct decoding *decoding, const struct stored_array *array,
                      const struct stored_array *mask)
{
    struct failure *failure = decoding->arena->failure;
    if (decoding->options->input == INPUT_GRAPH)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "A masked array is an image. Send edges without the masked ones.");
    if (decoding->arena->exchange)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "A masked array cannot be used with arrays on the GPU. Mark such pixels "
                           "with NaN, or move the arrays to the host.");
    return (mask->rank == array->rank &&
            memcmp(mask->shape, array->shape, array->rank * sizeof *array->shape) == 0) ||
           failure_set(failure, FAILURE_IMPOSSIBLE,
                       "The array has the shape %s, and its mask %s. They must be the same.",
                       describe_shape(array->rank, array->shape).text,
                       describe_shape(mask->rank, mask->shape).text);
}

struct masking {
    const uint8_t *mask;
    size_t size; // of a pixel's part of it, in bytes
    uint8_t *opaque;
    size_t width, rows, rows_per_piece;
};

// Inlined with a constant `size` for the usual mask.
static inline void mask_row(uint8_t *opaque, const uint8_t *mask, size_t width, size_t size)
{
    for (size_t left = 0; left < width; left += 8) {
        unsigned masked = 0;
        for (size_t x = left; x < left + 8; x++) {
            unsigned any = 0;
            for (size_t i = 0; x < width && i < size; i++)
                any |= mask[x * size + i];
            masked = masked << 1 | (any != 0);
        }
        opaque[left / 8] &= (uint8_t)~masked;
    }
}

static void mask_piece(void *context, size_t index)
{
    const struct masking *work = context;
    size_t top = index * work->rows_per_piece;
    for (size_t row = top; row < top + work->rows_per_piece && row < work->rows; row++) {
        uint8_t *opaque = work->opaque + row * ((work->width + 7) / 8);
        const uint8_t *mask = work->mask + row * work->width * work->size;
        if (work->size == 1)
            mask_row(opaque, mask, work->width, 1);
        else
            mask_row(opaque, mask, work->width, work->size);
    }
}

bool apply_array_mask(struct arena *arena, struct stored_array mask, struct raster *raster)
{
    size_t count = raster_size(raster), width = raster->shape[raster->rank - 1];
    if (count == 0)
        return true;
    size_t size = count / width * ((width + 7) / 8);
    uint8_t *opaque = make_row_major(arena, &mask) ? arena_alloc_staged(arena, size) : NULL;
    if (!opaque)
        return false;
    if (raster->opaque)
        memcpy(opaque, raster->opaque, size);
    else
        memset(opaque, 0xff, size);
    struct masking work = {
        mask.data,     shape_size(mask.rank, mask.shape) / count * dtypes[mask.dtype].size,
        opaque,        width,
        count / width, PIXELS_PER_PIECE / width + 1};
    parallel_for((work.rows - 1) / work.rows_per_piece + 1, mask_piece, &work);
    raster->opaque = opaque;
    raster->transparent = false;
    return true;
}
