// An image on the device, and its bit planes.
#pragma once

#include "pipelines/gpu/run.h"
#include "pipelines/jobs/job.h"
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
};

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
