// The host's half of shaders/measure/walk.glsl.
#pragma once

#include "pipelines/passes/image.h"
#include "shaders/measure/walk_args.h"

static inline uint32_t pixels_per_item(const struct device_image *image)
{
    return image->count ? image->count / image->items : 1;
}

// Walks down the image's own columns, unless its shape would leave most of a tile empty.
static inline struct pixel_walk pixel_walk_of(const struct device_image *image)
{
    uint32_t pitch = WALK_COLUMNS;
    if (image->count && image->width < WALK_COLUMNS)
        pitch -= WALK_COLUMNS % image->width;
    else if (image->count && image->count / image->width >= WALK_ROWS)
        pitch = image->width;
    return (struct pixel_walk){.count = image->count,
                               .pitch = pitch,
                               .item_size = pixels_per_item(image),
                               .width = image->width,
                               .height = image->height,
                               .depth = image->depth};
}

static inline uint64_t pixel_walk_groups(struct pixel_walk walk)
{
    return divide_up(walk.pitch, WALK_COLUMNS) *
           divide_up(walk.count, (uint64_t)walk.pitch * WALK_ROWS);
}
