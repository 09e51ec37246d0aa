#ifndef SHADERS_PREFIX_SUM_ARGS_H
#define SHADERS_PREFIX_SUM_ARGS_H
#include "shaders/common/types.h"

#define SUM_BLOCK 1024U  // values that a workgroup takes at once
#define PACKED_ROOTS 16U // bits in a word that also holds the sum before them in its block

struct sum_args {
    Quads values; // may be `sums` itself
    Quads sums;
    Words block_totals;
    Words total;
    uint32_t count;
};

#endif
