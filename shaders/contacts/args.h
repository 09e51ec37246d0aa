#ifndef SHADERS_CONTACTS_ARGS_H
#define SHADERS_CONTACTS_ARGS_H
#include "shaders/measure/walk_args.h"

// A patch is some faces between the same two components, or some pixels that they share. Its pair
// is the greater label and then the lesser, so that as a 64-bit key it sorts by the lesser first.
struct patch_args {
    Words labels, patch_count;
    Words others; // for overlaps: a second image of labels, whose label comes first in the pair
    Pairs pairs;
    Words faces;
    STRUCT(pixel_walk) walk;
    uint32_t periodic; // a bit for each of x, y and z
};

struct contact_args {
    Pairs pairs; // sorted
    Words faces;
    Words heads;       // a flag for each patch that starts a pair, and then their sums
    Words item_starts; // of a batch
    Words images, firsts, seconds, totals;
    uint32_t item_count;
};

#endif
