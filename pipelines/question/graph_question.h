// What may be asked about the components of a graph. A search that lists edges reads it too.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The values of min_weight, as they were given. The graph's edges are in such an order that those
// which reach a value come first.
struct thresholds {
    uint32_t count;
    const double *values;
    const char *const *texts;      // for the headings of a table
    const uint32_t *edge_counts;   // how many reach each
    const uint32_t *highest_first; // their indices
};

struct graph_question {
    bool strong;
    bool is_matrix;               // as in struct graph
    struct thresholds thresholds; // several give an answer each
};
