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

// If some pixels hold no data, a word follows that counts the others. Last, for each axis of a
// weighted centroid, x first, come the sum of the coordinates and that of their products with the
// terms, which has a word more than the sum of terms.
#define COORDINATE_WORDS 2U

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

// The two middle intensities of a component are found a digit of their keys at a time, from the
// top. Each round counts, for the lower and for the upper, the digits that follow what is known so
// far.
#define MEDIAN_DIGIT_BITS 4U
#define MEDIAN_DIGITS 16U
#define MEDIAN_KEYS 0U  // the lower and the upper, of two words each
#define MEDIAN_RANKS 4U // of each, among the keys that start as it does
#define MEDIAN_COUNT 6U // of the pixels that hold data
#define MEDIAN_HAS_NAN 7U
#define MEDIAN_WORDS 8U

struct median_args {
    STRUCT(pixel_source) source;
    Words labels, medians, tallies;
    STRUCT(pixel_walk) walk;
    uint32_t shift, is_first_round; // the digit starts at bit `shift`
};

// In place of a label to take over a dropped pixel.
#define KEEPS_ITS_VALUE 0xffffffffU

struct clean_args {
    STRUCT(pixel_source) source;
    Words foreground; // a flat plane, from before any hole was filled; or 0 if `source` tells
    Words labels;
    Words kept;   // the labels as the filters left them, if components have grown since
    Words heirs;  // with a sieve: for each pixel, the label that takes it over, or 0
    Pairs values; // for each component, if any has pixels that were not its own
    Quads blanks; // for each image, what a dropped pixel becomes, and what one with no data
    Words cleaned;
    uint32_t count, item_size;
};

#define SHADES 256U

struct backdrop_args {
    STRUCT(pixel_source) source;
    Pairs edges; // for each shade but the first, the greatest key that is darker
    Words colours;
};

#endif
