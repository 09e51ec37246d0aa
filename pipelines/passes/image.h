// An image on the device, and its bit planes.
#pragma once

#include "pipelines/passes/run_planes.h"
#include "pipelines/question/job.h"
#include "shaders/common/image_args.h"

// An uploaded image or volume, or a batch of them, with at least one pixel.
struct device_image {
    uint32_t width, height, depth, items; // depth and items are 1 where they do not apply
    uint32_t count;                       // pixels in all
    uint32_t row_words;                   // 32-pixel words in a row of a bit plane
    uint32_t word_count;                  // words in a bit plane
    bool volume, by_value;
    unsigned reach;    // along how many axes a neighbour may differ: 1, 2 or 3
    unsigned periodic; // enum axis_bit
    // How shaders/common/pixels.glsl reads it: `format` is its specialisation constant 0.
    uint32_t format;
    struct pixel_source source;
    struct run_planes sent; // if it came as runs with values
};

// The same pixels with each axis of length 1 moved to the outside, so that a column is a row.
// `axes`, unless NULL, is told which of the image's axes the new x, y and z were, with x as 0.
struct device_image squeeze_image(const struct device_image *image, uint32_t axes[3]);
// All the pixels as one row, whose bit planes are therefore flat.
struct device_image image_as_row(const struct device_image *image);
// A binary image of the same shape, from a flat bit plane.
struct device_image image_of_mask(const struct device_image *image, gpu_address plane);
struct pixel_grid pixel_grid_of(const struct device_image *image);

// Whether shaders/common/packed_words.glsl can read it.
static inline bool packs_by_words(const struct device_image *image)
{
    return !image->by_value && (image->format & (FORMAT_SIZE | FORMAT_ALPHA)) <= 1;
}

// Bit planes of an image: bit x % 32 of word row * row_words + x / 32, with 0 past the width.
struct image_planes {
    gpu_address foreground;
    // Only by value. Plane 0 is set where a pixel joins the one to its left, plane 1 where it
    // joins the one above; shaders/common/neighbours.glsl orders the rest. Each has word_count
    // words.
    gpu_address joins;
};
struct image_planes pack_image(struct gpu_run *run, const struct device_image *image);

struct device_image upload_image(struct gpu_run *run, const struct job *job);

// Turns the rule into the keys that shaders compare, and returns the pixels' format.
uint32_t describe_pixels(const struct raster *raster, const struct pixel_rule *rule,
                         struct pixel_source *source);
