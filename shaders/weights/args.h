#ifndef SHADERS_WEIGHTS_ARGS_H
#define SHADERS_WEIGHTS_ARGS_H
#include "shaders/common/types.h"

// A weight is kept as a key: its float64's bits, changed so that they order as unsigned numbers.
// A missing weight is 0, which is below minus infinity.
struct weight_args {
    Words given;
    Pairs keys;
    uint32_t wide;
};

struct widen_args {
    Pairs keys, widened;
    uint32_t digits, max_exponent; // of the narrow type, as <float.h> counts them
};

// An edge's band is how many of the thresholds it falls short of, or one more if it has no weight.
#define MAX_THRESHOLDS 256U // one for each invocation of a workgroup
#define BANDED_AT_ONCE 8U   // edges, by one invocation

struct band_args {
    Pairs edges, keys;
    Pairs thresholds; // keys, in descending order
    Words counts;     // of each band
    Words placed;     // likewise, so far
    Pairs kept_edges, kept_keys;
    uint32_t edge_count, threshold_count, keeps_keys;
};

#endif
