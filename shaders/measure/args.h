#ifndef SHADERS_MEASURE_ARGS_H
#define SHADERS_MEASURE_ARGS_H
#include "shaders/common/image_args.h"
#include "shaders/measure/walk_args.h"

// A tally of intensities starts with these maxima, of the keys' lower words. Floats and 64-bit
// integers need a first round, whose "leads" have the same of the upper words, and the exponent.
#define INTENSITY_NOT_LEAST 0U
#define INTENSITY_GREATEST 1U
#define INTENSITY_MAXIMA 2U
#define LEAD_EXPONENT 2U // the greatest, as a double has it, and at least 1
#define LEAD_WORDS 3U

// The sum of terms and the sum of their squares follow. An integer's term is its key. A float's is
// 2^63 plus the float in fixed point, with this bit standing for the row's greatest exponent.
#define FIXED_POINT_BIT 61

struct intensity_args {
    STRUCT(pixel_source) source;
    Words labels, leads, tallies;
    STRUCT(pixel_walk) walk;
};

// A tally of shape has sums alone. Along each axis, x first: the coordinates, in two words. For
// xx, xy, yy, and then xz, yz, zz: the products, in three words. Last come three counts. In a
// volume they are the exposed faces across x, y and z; else the outline's half steps along x, along
// y and diagonally.
#define SHAPE_PRODUCTS(axes) (2U * (axes))
#define SHAPE_PRODUCT(axes, high, low)                                                             \
    (SHAPE_PRODUCTS(axes) + 3U * ((high) * ((high) + 1U) / 2U + (low)))
#define SHAPE_BOUNDARY(axes) SHAPE_PRODUCT(axes, axes, 0U)
#define SHAPE_WORDS(axes) (SHAPE_BOUNDARY(axes) + 3U)

struct shape_args {
    Words labels, tallies;
    STRUCT(pixel_walk) walk;
};

struct clean_args {
    STRUCT(pixel_source) source;
    Words labels, cleaned;
    Words records;    // short ones, if holes were filled
    Pairs thresholds; // a key for each image, if it has its own
    Pairs blanks;     // for each image, the key that a dropped pixel gets
    uint32_t count, item_size, invert;
};

#endif
