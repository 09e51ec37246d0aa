// Unites the ends of each edge. Once the giant component is marked, most edges cost two loads
// from a bitmap that is small enough to stay in the nearest caches.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/union_find/forest.glsl"

layout(constant_id = 0) const bool SKIPS_GIANT = false;

uint giant_bit(uint vertex)
{
    return args.in_giant.at[vertex / 32] >> vertex % 32;
}

void run()
{
    uint edge = group_index() * args.block_stride * GROUP_SIZE + local_index;
    uvec2 ends;
    if (edge >= args.edge_count ||
        !load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        return;
    if (SKIPS_GIANT && (giant_bit(ends.x) & giant_bit(ends.y) & 1) != 0)
        return;
    if (PARENT(ends.x) != PARENT(ends.y))
        unite(ends.x, ends.y);
}
