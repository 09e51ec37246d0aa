// Unites the ends of each edge, or of each in the sample.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/union_find/link.glsl"

layout(constant_id = 0) const bool SWAPS_AT_ONCE = false;

shared uint recent[SWAPS_AT_ONCE ? GROUP_SIZE : 1u]; // larger ends that the workgroup has met

// In a sparse graph most ends are roots, and looking first is a visit to memory wasted. But swaps
// at one hub would all wait for each other, where loads come from the cache.
bool is_likely_root(uint vertex)
{
    return SWAPS_AT_ONCE && atomicExchange(recent[vertex % GROUP_SIZE], vertex) != vertex;
}

void run()
{
    if (SWAPS_AT_ONCE) {
        recent[local_index] = NONE;
        barrier();
    }
    const uint GROUPS = SAMPLE_BLOCK / GROUP_SIZE;
    uint group = block_of_group(args.group_count);
    uint block = group / GROUPS * args.block_stride;
    uint edge = block * SAMPLE_BLOCK + group % GROUPS * GROUP_SIZE + local_index;
    uvec2 ends;
    if (edge < args.edge_count &&
        load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        link(ends.x, ends.y, is_likely_root(max(ends.x, ends.y)));
}
