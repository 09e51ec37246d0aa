// What may be asked about the pixels of an image and its components.
#pragma once

#include "pipelines/values/dtype.h"

enum axis_bit { AXIS_X = 1, AXIS_Y = 2, AXIS_Z = 4 };

enum label_dtype { LABELS_INT32, LABELS_UINT16, LABELS_UINT8, LABELS_SMALLEST };

// Which pixels are foreground, and which neighbours join. All zeros is binary, background 0.
struct pixel_rule {
    bool by_value, no_background, has_threshold, invert;
    struct number background, threshold, delta; // no NaN; delta is not negative
    uint32_t largest_hole;                      // that is filled before labelling; 0 for none

    // By value, the only classes that the filters and the filling of holes act on; none for all.
    const struct number *classes;
    size_t class_count;

    bool splits;
    double split_tolerance; // in units of a pixel's shortest side
    double expansion;       // in the unit of the spacing; 0 for none
};

// Which components stay, of an image or a graph. All zeros keeps every one.
struct component_filter {
    uint32_t min_size, max_size, largest;
    unsigned clear_border; // enum axis_bit; images only
    bool per_value;        // `largest` counts within each value; images only
    bool sieve;            // in `cleaned`, a neighbour takes over what is dropped; images only
};

static inline bool filter_is_set(const struct component_filter *filter)
{
    return filter->min_size > 1 || filter->max_size || filter->largest || filter->clear_border;
}
