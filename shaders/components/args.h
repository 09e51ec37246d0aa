#ifndef SHADERS_COMPONENTS_ARGS_H
#define SHADERS_COMPONENTS_ARGS_H
#include "shaders/common/image_args.h"

// A component's record. It starts as zeros, so a least value is kept as the greatest complement.
#define RECORD_SIZE 0U
#define RECORD_NOT_FIRST 1U // ~ its first element
#define SHORT_RECORD 2U     // words without the geometry that follows
#define RECORD_VALUE 2U     // two words
#define RECORD_NOT_LEAST 4U // x, y, z
#define RECORD_GREATEST 7U  // x, y, z
#define RECORD_SUMS 10U     // x, y, z, of two words each
#define FULL_RECORD 16U

#define MEASURE_COLUMNS 256U // a workgroup's tile, with an invocation for each column
#define MEASURE_ROWS 32U

struct measure_args {
    Words labels, records;
    uint32_t element_count, first_label;
    uint32_t width, height, depth, volume;
};

struct value_args {
    STRUCT(pixel_source) source;
    Words records;
    uint32_t width;
};

// An image's search for the size of its k-th largest component, one bit at a time.
#define CUT_SIZE 0U
#define CUT_LARGER 1U // components known to be larger
#define CUT_VOTES 2U  // components that reach the size being tried
#define CUT_WORDS 3U

struct select_args {
    Words records;
    Words item_starts; // for each image, how many components come before its own
    Words cuts;
    Words ties, kept; // flags for each component, and then their prefix sums
    uint32_t component_count, item_size, record_words;
    uint32_t min_size, largest, bit;
};

struct relabel_args {
    Quads labels;
    Words kept;        // filtering: the prefix sums of the components to keep
    Words item_starts; // finishing: as above
    Words finished;
    uint32_t element_count, first_label, item_size;
};

#endif
