// The edges whose loss would split a component.
#pragma once

#include "pipelines/passes/edge_lists.h"

// Ignores direction, and leaves out the components whose label is -1. It returns the bridges as
// select_edges does.
struct device_graph select_bridges(struct gpu_run *run, const struct device_graph *graph,
                                   gpu_address labels);
