// Lists the edges that are neither self-loops nor inside the pivot's component.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS pivot_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/strong/keep.glsl"
#include "shaders/strong/reached.glsl"

bool keeps(uint index, out uvec2 ends)
{
    return load_edge(args.edges, index, args.vertex_count, args.first_bad_edge, ends) &&
           ends.x != ends.y && (reached_bits(ends.x) & reached_bits(ends.y)) != WITH_PIVOT;
}

void run()
{
    keep_edges(args.edge_count);
}
