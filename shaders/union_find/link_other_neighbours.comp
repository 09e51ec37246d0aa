// Unites each vertex outside the giant component with all its neighbours. An edge with one end
// in the giant is met from its other end, and one with both there changes nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/union_find/forest.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count || PARENT(vertex) == args.plan.at[PLAN_GIANT])
        return;
    uint first = args.offsets.at[vertex], end = args.offsets.at[vertex + 1];
    if (end - first > MAX_ROW_LENGTH) { // the edge list spreads a hub over the whole device
        set_dispatch(args.plan, PLAN_DISPATCH, divide_up(args.edge_count, GROUP_SIZE));
        return;
    }
    for (uint entry = first; entry < end; entry++) {
        uint neighbour = args.neighbours.at[entry];
        if (PARENT(vertex) != PARENT(neighbour))
            unite(vertex, neighbour);
    }
}
