// Picks the columns of an edge table that hold the ends and the weight.
#pragma once

#include "api/decode/table/table_header.h"

struct edge_columns {
    size_t source, target;
    size_t weight; // only when it is wanted
};

// Obeys columns=, and warns of whatever it has to assume. On false, arena->failure says why.
bool pick_columns(struct decoding *decoding, const struct table_sample *sample,
                  const struct table_header *header, bool wants_weight,
                  struct edge_columns *columns);
