#include "api/formats/encode/paint.h"

#include <string.h>

// Labels step round the hues by the golden angle, and through the shades by an odd stride. The two
// counts share no factor, so a colour comes back only after HUES * SHADES labels.
enum { HUES = 673, HUE_STEP = 257, LEVELS = 64, SHADES = LEVELS * LEVELS, SHADE_STEP = 1565 };

static const uint8_t background_colour[3] = {0, 0, 0};
static const uint8_t unreached_colour[3] = {56, 56, 60};
static const uint8_t path_colour[3] = {255, 32, 48};
static const uint8_t distance_colours[][3] = {
    {64, 48, 168}, {32, 120, 208}, {24, 184, 168}, {144, 216, 88}, {252, 240, 120}};
enum { DISTANCE_STEPS = sizeof distance_colours / sizeof *distance_colours - 1 };

static void paint_label(uint32_t label, uint8_t *colour)
{
    if (label == 0) {
        memcpy(colour, background_colour, 3);
        return;
    }
    unsigned shade = label * SHADE_STEP % SHADES;
    unsigned high = 255 - shade % LEVELS, low = 16 + shade / LEVELS, chroma = high - low;
    unsigned hue = label % HUES * HUE_STEP % HUES * 6 * chroma / HUES;
    unsigned sixth = hue / chroma, along = hue % chroma, lead = sixth / 2;
    colour[lead] = (uint8_t)(sixth % 2 ? high - along : high);
    colour[(lead + 1) % 3] = (uint8_t)(sixth % 2 ? high : low + along);
    colour[(lead + 2) % 3] = (uint8_t)low;
}

static void paint_distance(uint64_t distance, uint64_t depth, uint8_t *colour)
{
    double place = depth ? (double)distance / (double)depth * DISTANCE_STEPS : 0;
    unsigned step = place < DISTANCE_STEPS ? (unsigned)place : DISTANCE_STEPS - 1;
    const uint8_t *near = distance_colours[step], *far = distance_colours[step + 1];
    for (unsigned i = 0; i < 3; i++)
        colour[i] = (uint8_t)(near[i] + (far[i] - near[i]) * (place - step));
}

static bool mark_path(struct painter *painter, const struct array *path)
{
    const struct array *array = painter->array;
    painter->on_path = arena_zeroed(painter->encoding->arena, array_size(array) / 8 + 1, 1);
    for (uint64_t step = 0; painter->on_path && step < path->shape[0]; step++) {
        uint64_t pixel = 0;
        for (unsigned axis = 0; axis < array->rank; axis++)
            pixel = pixel * array->shape[axis] +
                    (uint64_t)dtype_load(path->dtype, path->data, step * array->rank + axis);
        painter->on_path[pixel / 8] |= 1u << pixel % 8;
    }
    return painter->on_path != NULL;
}

bool painter_start(struct painter *painter, const struct encoding *encoding)
{
    const struct result *result = encoding->result;
    const struct array *labels = result_find_array(result, "labels"),
                       *path = result_find_array(result, "path");
    const struct array *foreground = result_find_array(result, "foreground");
    const struct array *backdrop = result_find_array(result, "backdrop");
    *painter = (struct painter){.backdrop = backdrop ? backdrop->data : NULL,
                                .foreground = foreground ? foreground->data : NULL,
                                .encoding = encoding,
                                .array = labels ? labels : result_find_array(result, "distances"),
                                .shows_distances = !labels};
    if (!painter->array || (painter->shows_distances && !foreground))
        return failure_set(encoding->arena->failure, FAILURE_INTERNAL,
                           "The result has nothing to draw.");
    for (size_t i = 0; i < result->scalar_count; i++)
        if (strcmp(result->scalars[i].name, "depth") == 0)
            painter->depth = (uint64_t)result->scalars[i].value;
    return !path || mark_path(painter, path);
}

static int32_t value_at(const struct array *array, uint64_t pixel)
{
    if (array->dtype == DTYPE_UINT8)
        return ((const uint8_t *)array->data)[pixel];
    if (array->dtype == DTYPE_UINT16)
        return ((const uint16_t *)array->data)[pixel];
    return ((const int32_t *)array->data)[pixel];
}

// An outline is the pixels of a component that share a side with another label in their slice.
static void paint_outlines(const struct painter *painter, uint64_t row, uint8_t *colours)
{
    const struct array *array = painter->array;
    uint64_t width = array->shape[array->rank - 1], height = array->shape[array->rank - 2];
    uint64_t up = row % height > 0 ? width : 0, down = row % height + 1 < height ? width : 0;
    for (uint64_t x = 0, pixel = row * width; x < width; x++, pixel++, colours += 3) {
        int32_t label = value_at(array, pixel);
        if (label != 0 &&
            (value_at(array, pixel - (x > 0)) != label ||
             value_at(array, pixel + (x + 1 < width)) != label ||
             value_at(array, pixel - up) != label || value_at(array, pixel + down) != label)) {
            paint_label((uint32_t)label, colours);
            continue;
        }
        for (unsigned i = 0; i < 3; i++)
            colours[i] = (uint8_t)(painter->backdrop[pixel] >> (16 - 8 * i));
    }
}

void paint_row(const struct painter *painter, uint64_t row, uint8_t *colours)
{
    if (painter->backdrop) {
        paint_outlines(painter, row, colours);
        return;
    }
    const struct array *array = painter->array;
    uint64_t width = array->shape[array->rank - 1], pixel = row * width;
    for (uint64_t x = 0; x < width; x++, pixel++, colours += 3) {
        int32_t value = value_at(array, pixel);
        if (!painter->shows_distances && x > 0 && value == value_at(array, pixel - 1))
            memcpy(colours, colours - 3, 3);
        else if (!painter->shows_distances)
            paint_label((uint32_t)value, colours);
        else if (painter->on_path && painter->on_path[pixel / 8] >> pixel % 8 & 1)
            memcpy(colours, path_colour, 3);
        else if (value >= 0)
            paint_distance((uint64_t)value, painter->depth, colours);
        else
            memcpy(colours,
                   painter->foreground[pixel / 32] >> pixel % 32 & 1 ? unreached_colour
                                                                     : background_colour,
                   3);
    }
}
