// What the planners of `label` and `bfs` share about a graph's edges.
#pragma once

#include "api/core/call/call.h"

// Tells the job which edges count, and refuses a question that the graph's edges cannot answer.
bool plan_edges(struct call *call);
