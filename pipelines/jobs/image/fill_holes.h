#pragma once

#include "pipelines/passes/components.h"

// Which holes are filled.
struct hole_rule {
    uint32_t largest;       // in pixels
    struct classes classes; // of the rim
    gpu_address allowed;    // a flat plane of the pixels that may be filled, or 0 for all
};

// The image with its holes filled: a mask, or by value a copy in the same format. The original
// stays as it is.
struct device_image fill_holes(struct gpu_run *run, const struct device_image *image,
                               const struct hole_rule *rule);

// For an image by value, after the filters: each hole among the components that remain joins the
// component whose value would fill it.
void fill_holes_left(struct gpu_run *run, struct components *components,
                     const struct hole_rule *rule);

// A flat bit plane.
gpu_address foreground_of(struct gpu_run *run, const struct device_image *image);
// By Skerry's own algorithm, whichever the job names. The result refers to `image`.
struct components components_of(struct gpu_run *run, const struct device_image *image);
