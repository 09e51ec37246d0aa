// Clears the flag of each vertex that has an edge.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS list_edges_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 ends = args.edges.at[item_index()];
    args.lone_sums.at[ends.x] = 0;
    args.lone_sums.at[ends.y] = 0;
}
