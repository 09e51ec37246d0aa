// What the name of a column in an edge table says about it. Case and punctuation do not count.
#pragma once

#include "api/decode/text/text.h"

enum column_role {
    COLUMN_OTHER,
    COLUMN_SOURCE,
    COLUMN_TARGET,
    COLUMN_ID,       // some end of an edge: "id1", "u", "node_b"
    COLUMN_INDEX,    // the row numbers that pandas and R write
    COLUMN_MEASURE,  // may serve as the weight: "score", "cost"
    COLUMN_WEIGHTED, // has "weight" in it: "edge_weight"
    COLUMN_WEIGHT,
};

enum column_role column_role(struct span name);
