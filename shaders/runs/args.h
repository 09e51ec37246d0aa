#ifndef SHADERS_RUNS_ARGS_H
#define SHADERS_RUNS_ARGS_H
#include "shaders/common/image_args.h"
#include "shaders/numbering/args.h"

// A node is a run of pixels within one 32-pixel word: word * MAX_RUNS + its ordinal there.
// So nodes ascend in raster order, and a component's smallest holds its first pixel.
struct run_forest {
    Words foreground, joins; // bit planes
    Words parents;           // a plane of word_count entries for each ordinal
    Words roots;             // for each word, a bit for each of its runs that is a root
    uint32_t width, height, depth, row_words, word_count;
    uint32_t periodic; // a bit for each axis that wraps: x, y, z
};

struct link_args {
    STRUCT(run_forest) forest;
    STRUCT(pixel_source) source;
    uint32_t top_items; // the invocations of join_tiles that take the top edges of flat tiles
};

struct write_args {
    STRUCT(run_forest) forest;
    STRUCT(root_ranks) ranks;
    Words labels;              // of the pixels, or of the runs in `starts`
    STRUCT(root_ranks) starts; // a flat plane, in which a run goes on from word to word
};

#endif
