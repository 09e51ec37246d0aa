// Unites the ends of each edge. Once the forest is flat, most edges cost two loads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/union_find/forest.glsl"

void run()
{
    uint edge = group_index() * args.block_stride * GROUP_SIZE + local_index;
    uvec2 ends;
    if (edge >= args.edge_count ||
        !load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        return;
    if (PARENT(ends.x) != PARENT(ends.y))
        unite(ends.x, ends.y);
}
