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

layout(constant_id = 0) const bool FOLLOWS_SAMPLE = false;

const uint STREAMS = 128, DIRECT_STEPS = 2;

uint giant_bit(uint vertex)
{
    return args.in_giant.at[vertex / 32] >> vertex % 32;
}

// Workgroups that run together take blocks far apart. In a list ordered by place, as of a mesh or of
// roads, neighbouring blocks would contend for the same roots and leave long chains.
uint block_of_group(uint block_count)
{
    uint group = group_index(), per_stream = block_count / STREAMS;
    return group < per_stream * STREAMS ? group % STREAMS * per_stream + group / STREAMS : group;
}

// As in Rem's algorithm, a root may hang from any smaller node, which saves finding that one's root.
// These steps shorten no path, so a longer climb is left to unite().
void link(uint a, uint b)
{
    for (uint step = 0; step < DIRECT_STEPS && a != b; step++) {
        uint high = max(a, b);
        b = min(a, b);
        a = PARENT(high);
        if (a == high)
            a = atomicCompSwap(PARENT(high), high, b);
        if (a == high)
            return;
    }
    if (a != b)
        unite(a, b);
}

void run()
{
    uint stride = FOLLOWS_SAMPLE ? 1 : args.block_stride;
    uint block = block_of_group(divide_up(divide_up(args.edge_count, GROUP_SIZE), stride)) * stride;
    if (FOLLOWS_SAMPLE && block % args.block_stride == 0)
        return;
    uint edge = block * GROUP_SIZE + local_index;
    uvec2 ends;
    if (edge >= args.edge_count ||
        !load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        return;
    if (FOLLOWS_SAMPLE && (giant_bit(ends.x) & giant_bit(ends.y) & 1) != 0)
        return;
    link(ends.x, ends.y);
}
