// Exact Euclidean distances, and labels grown by them.
#pragma once

#include "pipelines/passes/components.h"

// A `spacing` is a pixel's size along x, y and z.

// For each pixel of a component, the distance to the nearest pixel of none, as float32. It is
// infinite in an image that has no such pixel.
gpu_address distances_to_background(struct gpu_run *run, struct components *components,
                                    const double spacing[3]);

// The same, to the nearest pixel outside its own component, and in units of the shortest step.
gpu_address depths_in_components(struct gpu_run *run, struct components *components,
                                 const double spacing[3]);

// Gives each pixel within `distance` of a component the nearest one's label, if its bit is set in
// the flat plane `allowed`. With an `allowed` of 0, any pixel may get a label.
void expand_components(struct gpu_run *run, struct components *components, const double spacing[3],
                       double distance, gpu_address allowed);

// The least of the spacings along the axes that are longer than 1.
static inline double shortest_step(const struct device_image *image, const double spacing[3])
{
    const uint32_t lengths[] = {image->width, image->height, image->depth};
    double shortest = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        if (lengths[axis] > 1 && (shortest == 0 || spacing[axis] < shortest))
            shortest = spacing[axis];
    return shortest > 0 ? shortest : spacing[0];
}
