// Gives each vertex its smallest in-neighbour that is one level nearer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"

void offer(uint from, uint from_distance, uint to, uint to_distance)
{
    if (to_distance != NONE && to_distance != 0 && from_distance == to_distance - 1 &&
        from < args.predecessors.at[to])
        atomicMin(args.predecessors.at[to], from);
}

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 ends = args.edges.at[item_index()];
    if (max(ends.x, ends.y) >= args.vertex_count) // building the CSR has reported it
        return;
    uvec2 distances = uvec2(args.distances.at[ends.x], args.distances.at[ends.y]);
    if (args.forward != 0)
        offer(ends.x, distances.x, ends.y, distances.y);
    if (args.backward != 0)
        offer(ends.y, distances.y, ends.x, distances.x);
}
