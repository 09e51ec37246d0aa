// What may be measured of an image's components, beyond sizes, boxes and centroids.
#pragma once

#include "pipelines/values/raster.h"

enum measure {
    MEASURE_INTENSITY = 1 << 0,
    MEASURE_SHAPE = 1 << 1,
    MEASURE_MEDIAN = 1 << 2,
    MEASURE_WEIGHTED_CENTROID = 1 << 3,
    MEASURE_EDGES = 1 << 4, // of a graph's components
    MEASURES_OF_INTENSITY = MEASURE_INTENSITY | MEASURE_MEDIAN | MEASURE_WEIGHTED_CENTROID,
};

struct measure_question {
    bool otsu;  // the rule has a threshold, which is yet to be found
    bool given; // the rule is by value, and all the pieces of a value are one object

    unsigned kinds;                 // enum measure
    const struct raster *intensity; // of the input's shape, in grey; NULL for the input itself
    const struct raster *reference; // of the input's shape: the labels that `overlaps` compares
    bool overlay;                   // the result has the `backdrop` to draw outlines on

    bool has_spacing;
    double spacing[3]; // x, y, z; 1 where there is none
    const char *unit;  // of the spacing, or NULL
};

// The area of a pixel, or the volume of a voxel.
static inline double physical_pixel_size(const struct measure_question *measure)
{
    return measure->spacing[2] * measure->spacing[1] * measure->spacing[0];
}
