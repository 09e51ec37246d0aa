// Writes a row for each edge, and then one with no target for each vertex that has no edge.
// The items are the edges, followed by the vertices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS list_edges_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index(), row = i;
    if (i >= item_count)
        return;
    uvec2 ends;
    if (i < args.edge_count) {
        ends = args.edges.at[i];
    } else {
        ends = uvec2(i - args.edge_count, NONE);
        if (args.lone_sums.at[ends.x] == args.lone_sums.at[ends.x + 1])
            return;
        row = args.edge_count + args.lone_sums.at[ends.x];
    }
    args.sources.at[row] = ends.x;
    args.targets.at[row] = ends.y;
}
