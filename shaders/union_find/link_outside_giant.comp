// Unites the ends of each edge that is not in the sample, if one lies outside the giant component.
// That takes two loads from a bitmap for most edges, so the time goes with how much of the bitmap
// stays in the nearest cache.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/union_find/link.glsl"

// Loads that go past the nearest cache, and so leave it to the bitmap.
layout(buffer_reference, std430, buffer_reference_align = 8) coherent buffer PassingPairs {
    uvec2 at[];
};

void run()
{
    uint block = block_of_group(divide_up(args.edge_count, SAMPLE_BLOCK));
    if (block % args.block_stride == 0)
        return;
    uint first = block * SAMPLE_BLOCK + local_index, giant = args.plan.at[PLAN_GIANT], wanted = 0;
    uvec2 edges[EDGES_EACH], words[EDGES_EACH];
    [[unroll]] for (uint i = 0; i < EDGES_EACH; i++)
        edges[i] = VIEW(PassingPairs, args.edges).at[min(first + i * GROUP_SIZE, args.edge_count - 1)];
    [[unroll]] for (uint i = 0; i < 2 * EDGES_EACH; i++) {
        uint end = edges[i / 2][i % 2];
        words[i / 2][i % 2] = end < args.vertex_count ? args.in_giant.at[end / 32] : NONE;
    }
    [[unroll]] for (uint i = 0; i < EDGES_EACH; i++) {
        uvec2 ends = edges[i], inside = words[i] >> ends % 32 & 1;
        uint index = min(first + i * GROUP_SIZE, args.edge_count - 1);
        if (check_edge(ends, index, args.vertex_count, args.first_bad_edge))
            wanted |= (inside.x & inside.y ^ 1) << i;
        // The giant's root stands for an end in it, which saves a step of the climb.
        edges[i] = mix(ends, uvec2(giant), bvec2(inside));
    }
    for (; wanted != 0; wanted &= wanted - 1) {
        uvec2 ends = edges[0];
        [[unroll]] for (uint i = 1; i < EDGES_EACH; i++)
            ends = findLSB(wanted) == i ? edges[i] : ends;
        link(ends.x, ends.y, false);
    }
}
