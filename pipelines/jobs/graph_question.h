// What may be asked about the components of a graph.
#pragma once

#include <stdbool.h>

struct graph_question {
    bool strong;
};
