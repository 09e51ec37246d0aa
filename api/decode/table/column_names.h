// What the name of a column in an edge table says about it. Case and punctuation do not count.
#pragma once

#include "api/decode/text/text.h"

enum column_role {
    COLUMN_OTHER,
    COLUMN_SOURCE,
    COLUMN_TARGET,
    COLUMN_ID,      // some end of an edge: "id1", "u", "node_b"
    COLUMN_INDEX,   // the row numbers that pandas and R write
    COLUMN_MEASURE, // may serve as the weight: "score", "edge_weight"
    COLUMN_WEIGHT,
};

enum column_role column_role(struct span name);

static inline bool names_an_end(struct span name)
{
    enum column_role role = column_role(name);
    return role == COLUMN_SOURCE || role == COLUMN_TARGET || role == COLUMN_ID;
}
