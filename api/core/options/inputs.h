// What a call is given besides its options: a main input, and second inputs by name.
// These are values, and views: the call's arena or its caller owns the bytes.
#pragma once

#include "api/core/common/ids.h"
#include "api/core/options/options.h"

struct input {
    enum input_kind kind; // INPUT_ANY if there is none, as in a JSON body of options alone
    const char *format;   // what it was read from, for messages
    struct raster raster;
    struct graph graph;
    struct vertex_ids ids;
    uint64_t options_used; // OPTION_BIT of each option FOR_READERS that its reader applied
};

enum part {
    PART_INTENSITY,
    PART_REFERENCE,
    PART_VERTICES,
    PART_SOURCE,
    PART_TARGET,
    PART_AVOID,
    PART_COUNT,
};

struct part_row {
    const char *name;
    unsigned scope;   // enum option_scope
    const char *flag; // of the command
    const char *help;
};

extern const struct part_row part_table[PART_COUNT];

static inline const char *part_name(enum part part)
{
    return part_table[part].name;
}

// At most one of `raster`, `places`, `ids` and `vertex_mask` is set.
struct second_input {
    bool is_given;
    const struct raster *raster;     // an image, a mask, or a row of coordinates for each place
    unsigned axis_columns[MAX_RANK]; // in such rows, the column of each of the image's axes
    struct places places;            // pixels as they were written
    const struct graph_columns *ids; // a list of vertices, as text
    const uint8_t *vertex_mask;      // a byte for each vertex
    uint64_t vertex_mask_size;
};

// Puts the part's name before a failure's detail, and returns false.
bool blame_part(struct failure *failure, enum part part);

// Such as "(2, 3)".
struct raster_shape_text {
    char text[12 * MAX_RANK + 2];
};
struct raster_shape_text raster_shape_text(const struct raster *raster);
bool rasters_have_one_shape(const struct raster *a, const struct raster *b);
