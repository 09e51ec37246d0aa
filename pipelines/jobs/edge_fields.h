// Which requests are about a graph's edges.
#pragma once

#include "pipelines/question/job.h"

// Such a request needs all the edges, in their order, even those that min_weight leaves out.
static inline bool asks_about_edges(unsigned fields, unsigned measures)
{
    return measures & MEASURE_EDGES ||
           fields & (FIELD_DEGREES | FIELD_BRIDGES | FIELD_CONTACTS | FIELD_EDGES);
}

// Its reply has weights if the graph has any, so a reader keeps them even without min_weight.
static inline bool asks_about_weights(unsigned fields, unsigned measures)
{
    return measures & MEASURE_EDGES || fields & (FIELD_BRIDGES | FIELD_EDGES);
}
