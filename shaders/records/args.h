#ifndef SHADERS_RECORDS_ARGS_H
#define SHADERS_RECORDS_ARGS_H
#include "shaders/common/types.h"

// One link. A group is the rows that hold one value.
struct link_args {
    Words records, groups; // of each row
    Words skipped;         // for each row, 1 if it links nothing
    Words firsts, sizes;   // for each group: its first row, and how many it has, until too many
    Words sums;            // flags for the rows that make an edge, and later their prefix sums
    Words ignored;         // one word: how many groups were too large
    Pairs edges;
    uint32_t max_shared; // or NONE, with no `sizes`
};

struct absent_args {
    Words absent; // a byte for each row of a chunk
    Words skipped;
};

#endif
