#include "api/formats/decode/picture/align.h"

#include <math.h>
#include <string.h>

#include "pipelines/values/parallel.h"

// Here the axes are x, y and z, in that order. A batch's axis stays as it is.
enum { AXES = 3, CORNERS = 1 << AXES, ROWS_PER_PIECE = 64, COLUMNS_AT_ONCE = 64 };

// How far two pixels may lie apart and still be the same, as a share of a pixel. Files round.
static const double TOLERANCE = 0.1;

// The main image's axis `a` is the second's `source[a]`, backwards if bit `a` of `flips` is set.
struct order {
    uint8_t source[AXES];
    unsigned flips;
};

static size_t length_of(const struct raster *raster, unsigned axis)
{
    return axis < raster->rank ? raster->shape[raster->rank - 1 - axis] : 1;
}

// Where a picture's pixels are shown: in columns and rows, from the top left corner.
static struct placement place_on_page(const struct raster *raster)
{
    unsigned orientation = raster->geometry.orientation - 1, mirror = orientation % 4;
    bool transposed = orientation >= 4, backwards[] = {mirror == 1 || mirror == 2, mirror >= 2};
    struct placement placement = {0};
    for (unsigned shown = 0; shown < 2; shown++) {
        unsigned axis = shown ^ transposed;
        placement.steps[axis][shown] = backwards[shown] ? -1 : 1;
        placement.origin[shown] = backwards[shown] ? (double)length_of(raster, axis) - 1 : 0;
    }
    return placement;
}

static double smallest_step(const struct placement *placement)
{
    double smallest = INFINITY;
    for (unsigned axis = 0; axis < AXES; axis++) {
        const double *step = placement->steps[axis];
        double size = hypot(hypot(step[0], step[1]), step[2]);
        smallest = size > 0 && size < smallest ? size : smallest;
    }
    return smallest;
}

// Both grids are linear, so their pixels are furthest apart at a corner.
static bool fits(const struct raster *rasters[2], const struct placement placements[2],
                 struct order order)
{
    for (unsigned axis = 0; axis < AXES; axis++)
        if (length_of(rasters[0], axis) != length_of(rasters[1], order.source[axis]))
            return false;
    for (unsigned corner = 0; corner < CORNERS; corner++)
        for (unsigned i = 0; i < AXES; i++) {
            double apart = placements[0].origin[i] - placements[1].origin[i];
            for (unsigned axis = 0; axis < AXES; axis++) {
                double last = (double)length_of(rasters[0], axis) - 1;
                apart += last * (corner >> axis & 1) * placements[0].steps[axis][i] -
                         last * ((corner ^ order.flips) >> axis & 1) *
                             placements[1].steps[order.source[axis]][i];
            }
            if (!(fabs(apart) <= TOLERANCE * smallest_step(&placements[0])))
                return false;
        }
    return true;
}

// The order as stored is tried first.
static bool find_order(const struct raster *rasters[2], const struct placement placements[2],
                       struct order *order)
{
    static const struct order unflipped[] = {{{0, 1, 2}, 0}, {{1, 0, 2}, 0}, {{0, 2, 1}, 0},
                                             {{2, 1, 0}, 0}, {{1, 2, 0}, 0}, {{2, 0, 1}, 0}};
    for (size_t i = 0; i < sizeof unflipped / sizeof *unflipped; i++)
        for (*order = unflipped[i]; order->flips < CORNERS; order->flips++)
            if (fits(rasters, placements, *order))
                return true;
    return false;
}

// One of a raster's arrays, on its way to the new order. Places count pixels, or bits.
struct reordering {
    const struct arena *arena;
    const uint8_t *from;
    uint8_t *to;
    size_t size;                                   // of a pixel; 0 for a bit
    size_t lengths[AXES], row_count;               // of the result
    ptrdiff_t first, strides[AXES], volume_stride; // in `from`
};

// Inlined with a constant `size`, which turns each memcpy into one move.
static inline void copy_pixels(uint8_t *to, const uint8_t *from, ptrdiff_t stride, size_t count,
                               size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + (ptrdiff_t)(i * size) * stride, size);
}

static void reorder_span(const struct reordering *work, size_t row, size_t left, size_t count)
{
    size_t width = work->lengths[0], slice = row / work->lengths[1], size = work->size;
    ptrdiff_t stride = work->strides[0];
    ptrdiff_t at = work->first + (ptrdiff_t)left * stride +
                   (ptrdiff_t)(row % work->lengths[1]) * work->strides[1] +
                   (ptrdiff_t)(slice % work->lengths[2]) * work->strides[2] +
                   (ptrdiff_t)(slice / work->lengths[2]) * work->volume_stride;
    uint8_t *to = work->to + (size ? (row * width + left) * size : row * ((width + 7) / 8));
    const uint8_t *from = work->from + (size_t)at * size;
    if (size == 1)
        copy_pixels(to, from, stride, count, 1);
    else if (size == 2)
        copy_pixels(to, from, stride, count, 2);
    else if (size == 4)
        copy_pixels(to, from, stride, count, 4);
    else if (size == 8)
        copy_pixels(to, from, stride, count, 8);
    else
        for (size_t x = left; x < left + count; x++, at += stride)
            if (!row_bit(from, (size_t)at))
                clear_row_bit(to, x);
}

// A few columns of each row at a time, so that exchanged axes still use whole cache lines.
static void reorder_piece(void *context, size_t index)
{
    const struct reordering *work = context;
    size_t top = index * ROWS_PER_PIECE, width = work->lengths[0];
    if (!arena_is_wanted(work->arena))
        return;
    for (size_t left = 0; left < width; left += COLUMNS_AT_ONCE)
        for (size_t row = top; row < top + ROWS_PER_PIECE && row < work->row_count; row++)
            reorder_span(work, row, left,
                         width - left < COLUMNS_AT_ONCE ? width - left : COLUMNS_AT_ONCE);
}

static const void *reorder(struct arena *arena, const struct raster *raster, struct order order,
                           const void *from, size_t size)
{
    size_t width = length_of(raster, 0),
           strides[AXES + 1] = {1, size ? width : (width + 7) / 8 * 8};
    for (unsigned axis = 2; axis <= AXES; axis++)
        strides[axis] = strides[axis - 1] * length_of(raster, axis - 1);
    struct reordering work = {arena, from, .size = size, .volume_stride = (ptrdiff_t)strides[AXES]};
    for (unsigned axis = 0; axis < AXES; axis++) {
        ptrdiff_t stride = (ptrdiff_t)strides[order.source[axis]];
        bool flipped = order.flips >> axis & 1;
        work.lengths[axis] = length_of(raster, order.source[axis]);
        work.strides[axis] = flipped ? -stride : stride;
        work.first += flipped ? (ptrdiff_t)(work.lengths[axis] - 1) * stride : 0;
    }
    work.row_count = raster_size(raster) / work.lengths[0];
    size_t bytes = work.row_count * (size ? work.lengths[0] * size : (work.lengths[0] + 7) / 8);
    if (!(work.to = arena_alloc_staged(arena, bytes)))
        return NULL;
    if (!size)
        memset(work.to, 0xff, bytes);
    parallel_for((work.row_count + ROWS_PER_PIECE - 1) / ROWS_PER_PIECE, reorder_piece, &work);
    return arena_check_wanted(arena) ? work.to : NULL;
}

static bool apply_order(struct arena *arena, const struct raster *main, struct order order,
                        struct raster *second)
{
    if (order.source[0] == 0 && order.source[1] == 1 && !order.flips)
        return true;
    size_t size = second->packed ? 0 : dtypes[second->dtype].size;
    if (!(second->pixels = reorder(arena, second, order, second->pixels, size)) ||
        (second->opaque && !(second->opaque = reorder(arena, second, order, second->opaque, 0))))
        return false;
    for (unsigned back = 1; back <= AXES && back <= second->rank; back++)
        second->shape[second->rank - back] = main->shape[main->rank - back];
    second->geometry.placement = main->geometry.placement;
    second->geometry.orientation = main->geometry.orientation;
    return true;
}

bool align_raster(struct arena *arena, const struct raster *main, struct raster *second)
{
    const struct raster *rasters[] = {main, second};
    struct placement places[] = {main->geometry.placement, second->geometry.placement};
    struct order order;
    if (main->rank != second->rank || raster_size(second) == 0)
        return true;
    if (places[0].world == WORLD_NONE || places[0].world != places[1].world) {
        if (!main->geometry.orientation || !second->geometry.orientation)
            return true;
        struct placement pages[] = {place_on_page(main), place_on_page(second)};
        return !find_order(rasters, pages, &order) || apply_order(arena, main, order, second);
    }
    bool same_system =
        !places[0].system || !places[1].system || places[0].system == places[1].system;
    if (same_system && find_order(rasters, places, &order))
        return apply_order(arena, main, order, second);
    return failure_set(
        arena->failure, FAILURE_IMPOSSIBLE,
        "It lies elsewhere than the input: their %s give other grids, and no flip or "
        "exchange of axes makes them one. Resample it onto the input's grid, or send "
        "it as npy to pair the pixels as they are stored.",
        places[0].world == WORLD_MAP ? "georeferencing tags" : "affines");
}
