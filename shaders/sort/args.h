#ifndef SHADERS_SORT_ARGS_H
#define SHADERS_SORT_ARGS_H
#include "shaders/common/types.h"

#define DIGIT_BITS 8U
#define DIGITS 256U     // and as many invocations in a workgroup, one for each
#define SORT_TILE 4096U // keys that a workgroup takes

struct sort_args {
    Words keys, values;
    Words moved_keys, moved_values;
    Words totals; // of each digit
    Words counts; // by digit and then by tile; later, the sum over the earlier tiles
    uint32_t count, tile_count;
    uint32_t wide, has_values;
    uint32_t sums_alone; // one invocation sums a digit's counts, not a workgroup
    uint32_t shift, mask;
};

#endif
