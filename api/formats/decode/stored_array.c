#include "api/formats/decode/stored_array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TILE = 64 }; // the side of the squares that are transposed

uint64_t shape_size(unsigned rank, const uint64_t *shape)
{
    uint64_t size = 1;
    for (unsigned axis = 0; axis < rank; axis++)
        if (__builtin_mul_overflow(size, shape[axis], &size))
            size = UINT64_MAX;
    return size;
}

struct shape_text describe_shape(unsigned rank, const uint64_t *shape)
{
    struct shape_text out = {"("};
    size_t at = 1;
    for (unsigned axis = 0; axis < rank; axis++)
        at += (size_t)snprintf(out.text + at, sizeof out.text - at, "%s%" PRIu64, axis ? ", " : "",
                               shape[axis]);
    out.text[at] = ')';
    return out;
}

struct choices_text list_choices(enum option option, uint64_t count)
{
    enum { MOST_LISTED = 8 };
    struct choices_text out = {""};
    bool lists_all = count <= MOST_LISTED;
    for (uint64_t i = 0; i < count; i = lists_all || i > 0 ? i + 1 : count - 1) {
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : lists_all ? " or " : " to ";
        size_t at = strlen(out.text);
        snprintf(out.text + at, sizeof out.text - at, "%s%s=%" PRIu64, joint, option_name(option),
                 i);
    }
    return out;
}

bool set_raster_shape(struct decoding *decoding, unsigned rank, const uint64_t *shape,
                      struct raster *raster)
{
    struct failure *failure = decoding->arena->failure;
    if (rank < 2)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "An image needs two or more axes, but the shape is %s. "
                           "Send a single row with the shape (1, n).",
                           describe_shape(rank, shape).text);
    // An empty axis must not excuse huge ones beside it.
    uint64_t at_least_one[MAX_RANK];
    for (unsigned axis = 0; axis < rank; axis++)
        at_least_one[axis] = shape[axis] ? shape[axis] : 1;
    if (shape_size(rank, at_least_one) > decoding->limits->max_pixels)
        return failure_caused(failure, FAILURE_TOO_LARGE, CAUSE_PIXEL_LIMIT,
                              "An image of shape %s has more than the %" PRIu64
                              " pixels that are allowed.",
                              describe_shape(rank, shape).text, decoding->limits->max_pixels);
    raster->rank = rank;
    for (unsigned axis = 0; axis < rank; axis++)
        raster->shape[axis] = (uint32_t)shape[axis];
    return true;
}

// These are inlined with a constant `size`, which turns each memcpy into one move.
static inline void swap_elements(uint8_t *to, const uint8_t *from, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, from + i * size, size);
        value = __builtin_bswap64(value) >> (64 - 8 * size);
        memcpy(to + i * size, &value, size);
    }
}

struct transposition {
    size_t rows, columns;
    size_t row_stride, column_stride; // in elements: of the output's rows, of the input's columns
};

// Going through `tile` reads and writes whole cache lines, whatever the strides.
static inline void transpose(uint8_t *to, const uint8_t *from, struct transposition plan,
                             size_t size)
{
    uint8_t tile[TILE * TILE * sizeof(uint64_t)];
    for (size_t top = 0; top < plan.rows; top += TILE)
        for (size_t left = 0; left < plan.columns; left += TILE) {
            size_t rows = plan.rows - top < TILE ? plan.rows - top : TILE;
            size_t columns = plan.columns - left < TILE ? plan.columns - left : TILE;
            for (size_t x = 0; x < columns; x++)
                memcpy(tile + x * TILE * size,
                       from + ((left + x) * plan.column_stride + top) * size, rows * size);
            for (size_t y = 0; y < rows; y++)
                for (size_t x = 0; x < columns; x++)
                    memcpy(to + ((top + y) * plan.row_stride + left + x) * size,
                           tile + (x * TILE + y) * size, size);
        }
}

bool make_little_endian(struct arena *arena, struct stored_array *array)
{
    size_t size = dtypes[array->dtype].size, count = shape_size(array->rank, array->shape);
    if (!array->big_endian || size == 1)
        return true;
    uint8_t *copy = arena_alloc_staged(arena, count * size);
    if (!copy)
        return false;
    if (size == 2)
        swap_elements(copy, array->data, count, 2);
    else if (size == 4)
        swap_elements(copy, array->data, count, 4);
    else
        swap_elements(copy, array->data, count, 8);
    array->data = copy;
    array->big_endian = false;
    return true;
}

// Transposes the first and last axes' plane at each place along the axes between them.
bool make_row_major(struct arena *arena, struct stored_array *array)
{
    size_t size = dtypes[array->dtype].size, count = shape_size(array->rank, array->shape);
    if (!array->fortran || count == 0)
        return true;
    uint8_t *copy = arena_alloc_staged(arena, count * size);
    if (!copy)
        return false;
    size_t rows = array->shape[0], columns = array->shape[array->rank - 1];
    size_t seconds = array->rank > 2 ? array->shape[1] : 1;
    size_t thirds = array->rank > 3 ? array->shape[2] : 1;
    struct transposition plan = {rows, columns, count / rows, count / columns};
    for (size_t second = 0; second < seconds; second++)
        for (size_t third = 0; third < thirds; third++) {
            uint8_t *to = copy + (second * thirds + third) * columns * size;
            const uint8_t *from = array->data + (third * seconds + second) * rows * size;
            if (size == 1)
                transpose(to, from, plan, 1);
            else if (size == 2)
                transpose(to, from, plan, 2);
            else if (size == 4)
                transpose(to, from, plan, 4);
            else
                transpose(to, from, plan, 8);
        }
    array->data = copy;
    array->fortran = false;
    return true;
}
