#include "api/formats/decode/array/number_grid.h"

#include <inttypes.h>
#include <math.h>

static const uint64_t LARGEST_EXACT = (uint64_t)1 << 53; // in a double

// DTYPE_COUNT if no type holds all the values so far.
static enum dtype narrowest_dtype(const struct number_grid *grid)
{
    if (grid->has_fraction)
        return grid->highest <= LARGEST_EXACT && grid->lowest <= LARGEST_EXACT ? DTYPE_FLOAT64
                                                                               : DTYPE_COUNT;
    bool is_signed = grid->lowest > 0;
    for (unsigned step = 0; step < 4; step++) {
        uint64_t most = UINT64_MAX >> (64 - (8U << step) + is_signed);
        if (grid->highest <= most && (!is_signed || grid->lowest - 1 <= most))
            return (enum dtype)((is_signed ? DTYPE_INT8 : DTYPE_UINT8) + step);
    }
    return DTYPE_COUNT;
}

// Converts the integers so far, last first, since the new type is no smaller.
static bool widen(struct number_grid *grid, enum dtype dtype)
{
    size_t old_size = dtypes[grid->dtype].size, size = dtypes[dtype].size;
    uint64_t sign = (uint64_t)(dtypes[grid->dtype].kind == 'i') << (8 * old_size - 1);
    if (!scratch_reserve(grid->decoding->arena, &grid->values, grid->count * size))
        return false;
    for (size_t i = grid->count; i-- > 0;) {
        uint64_t bits = 0;
        memcpy(&bits, grid->values.data + i * old_size, old_size);
        bits = (bits ^ sign) - sign;
        double real = (double)(int64_t)bits;
        memcpy(grid->values.data + i * size, dtype == DTYPE_FLOAT64 ? (void *)&real : &bits, size);
    }
    grid->dtype = dtype;
    return true;
}

static bool refuse(const struct number_grid *grid, enum failure_kind kind, struct span text,
                   const char *why)
{
    return failure_set(grid->decoding->arena->failure, kind,
                       "The pixel \"%.*s\" at %s %" PRIu64 " %s", SPAN_QUOTE(text),
                       grid->place_unit, grid->place, why);
}

static bool is_written_as_integer(struct span text)
{
    size_t at = text.size > 0 && text.text[0] == '-';
    while (at < text.size && is_digit(text.text[at]))
        at++;
    return at == text.size;
}

static bool parse_pixel(const struct number_grid *grid, struct span text, struct number *number)
{
    if (!parse_decimal(text, number)) {
        bool set = span_is(text, "true");
        if (set || span_is(text, "false"))
            *number = (struct number){.real = set, .is_integer = true, .magnitude = set};
        else if (is_missing_value(text))
            *number = (struct number){.real = NAN};
        else
            return refuse(grid, FAILURE_MALFORMED, text, "is not a number.");
    } else if (!number->is_integer) {
        double size = fabs(number->real);
        if (is_written_as_integer(text))
            return refuse(grid, FAILURE_IMPOSSIBLE, text, "does not fit 64 bits.");
        if (size <= (double)LARGEST_EXACT && size == floor(size)) // numpy.savetxt writes masks so
            *number = (struct number){number->real, true, number->real < 0, (uint64_t)size};
    }
    return true;
}

// Makes the type hold one more value.
static bool admit(struct number_grid *grid, const struct number *number, struct span text)
{
    uint64_t *extreme = number->negative ? &grid->lowest : &grid->highest;
    if (grid->count > 0 &&
        (number->is_integer ? number->magnitude <= *extreme : grid->has_fraction))
        return true;
    if (number->is_integer)
        *extreme = number->magnitude;
    else
        grid->has_fraction = true;
    enum dtype dtype = narrowest_dtype(grid);
    if (dtype == DTYPE_COUNT)
        return refuse(grid, FAILURE_IMPOSSIBLE, text,
                      "shares no exact 64-bit type with the earlier ones. Integers past 2^53 "
                      "cannot go with fractions, nor those past 2^63 with negative numbers.");
    return dtype == grid->dtype || widen(grid, dtype);
}

bool number_grid_add(struct number_grid *grid, struct span text)
{
    struct decoding *decoding = grid->decoding;
    struct number number;
    if (grid->count == decoding->limits->max_pixels)
        return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_PIXEL_LIMIT,
                              "The image has more than the %" PRIu64 " pixels that are allowed.",
                              grid->count);
    if ((grid->count % 65536 == 0 && !arena_check_wanted(decoding->arena)) ||
        !parse_pixel(grid, text, &number) || !admit(grid, &number, text))
        return false;
    // Eight bytes are always written: the next pixel overwrites those that this one does not need.
    size_t at = grid->count++ * dtypes[grid->dtype].size;
    uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    if (grid->has_fraction)
        memcpy(&bits, &number.real, sizeof bits);
    if (at + sizeof bits > grid->values.capacity &&
        !scratch_reserve(decoding->arena, &grid->values, at + sizeof bits))
        return false;
    memcpy(grid->values.data + at, &bits, sizeof bits);
    return true;
}

bool number_grid_finish(struct number_grid *grid, unsigned rank, const uint32_t *shape,
                        struct input *input)
{
    struct decoding *decoding = grid->decoding;
    if (grid->count == 0)
        return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                           "The image has no pixels. It needs at least one row with one number.");
    void *pixels =
        arena_resize(decoding->arena, grid->values.data, grid->count * dtypes[grid->dtype].size);
    input->kind = INPUT_IMAGE;
    input->raster = (struct raster){.pixels = pixels, .dtype = grid->dtype, .rank = rank};
    memcpy(input->raster.shape, shape, rank * sizeof *shape);
    return pixels != NULL;
}
