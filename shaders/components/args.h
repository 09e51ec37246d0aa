#ifndef SHADERS_COMPONENTS_ARGS_H
#define SHADERS_COMPONENTS_ARGS_H
#include "shaders/common/image_args.h"
#include "shaders/label_runs/args.h"

// A component's record. It starts as zeros, so a least value is kept as the greatest complement.
#define RECORD_SIZE 0U
#define RECORD_NOT_FIRST 1U // ~ its first element
#define SHORT_RECORD 2U     // words without the geometry that follows
#define RECORD_VALUE 2U     // two words
#define RECORD_NOT_LEAST 4U // x, y, z
#define RECORD_GREATEST 7U  // x, y, z
#define RECORD_SUMS 10U     // x, y, z, of two words each
#define FULL_RECORD 16U

#define MEASURE_VERTICES 32U // that an invocation takes

struct measure_vertices_args {
    Words labels, records;
    uint32_t vertex_count;
};

// A workgroup's tile of a flat plane: MEASURE_WORDS across, and rows `stride` words apart.
#define MEASURE_WORDS 8U
#define MEASURE_ROWS 128U

struct measure_runs_args {
    STRUCT(run_planes) runs;
    Words labels, records;
    STRUCT(pixel_grid) grid;
    uint32_t stride;
    uint32_t axes[3]; // of the records, for each of the grid's
};

struct border_args {
    STRUCT(run_planes) runs;
    Words labels, touches;
    STRUCT(pixel_grid) grid;
    uint32_t axes; // a bit for each of the grid's whose ends count
};

struct value_args {
    STRUCT(pixel_source) source;
    Words records;
    Pairs values; // for each component, if they are known already
};

#define NO_PIXEL 0xffffffffU
#define NOT_OWN 0x80000000U // is added to a pixel that was filled in

// `firsts` has a pixel for each component, and then one for each image.
struct own_pixel_args {
    STRUCT(run_planes) runs;
    Words labels, own, firsts;
    uint32_t component_count, item_size;
};

struct own_value_args {
    STRUCT(pixel_source) source;
    Words firsts;
    Pairs values;
    uint32_t item_size;
};

struct class_args {
    STRUCT(pixel_source) source;
    Pairs classes;
    Words records, flags; // the short records of components; or no records, and the states of holes
    uint32_t class_count;
};

struct item_args {
    Words records;
    Words item_starts; // for each image, how many components come before its own
    Words counts, greatest;
    Words labels, finished;
    uint32_t component_count, label_count, item_size, record_words;
};

struct select_args {
    Words records;
    Words excluded;    // a flag for each component, if any are
    Words exempt;      // likewise, for those that stay whatever the filter says
    Words groups;      // within which `largest` counts, unless those are the images
    Words keys, order; // for `largest`: what is sorted, and the components that go with it
    Words kept;        // a flag for each component
    uint32_t item_size, record_words;
    uint32_t min_size, max_size, largest;
};

struct relabel_args {
    Quads labels;
    Words table;
    uint32_t label_count, first_label;
};

#endif
