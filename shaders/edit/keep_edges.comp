// Moves the edges that stay together, with their ends at the positions that those now have.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS keep_edges_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count || args.edge_sums.at[i] == args.edge_sums.at[i + 1])
        return;
    uint to = args.edge_sums.at[i];
    uvec2 ends = args.edges.at[i];
    args.kept_edges.at[to] = uvec2(args.vertex_sums.at[ends.x], args.vertex_sums.at[ends.y]);
    if (args.has_weights != 0)
        args.kept_weights.at[to] = args.weights.at[i];
}
