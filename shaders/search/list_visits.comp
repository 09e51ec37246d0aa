// Lists what was reached, as pairs of a vertex and its distance, in any order.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"

shared uint group_place;

void run()
{
    if (local_index == 0)
        group_place = 0;
    barrier();
    uint first = group_index() * SEARCH_BLOCK + local_index, own = 0;
    [[unroll]] for (uint i = 0; i < SEARCH_BLOCK / GROUP_SIZE; i++) {
        uint vertex = first + i * GROUP_SIZE;
        own |= vertex < args.vertex_count && args.distances.at[vertex] != NONE ? 1u << i : 0;
    }
    uint place = own != 0 ? atomicAdd(group_place, bitCount(own)) : 0;
    barrier();
    if (local_index == 0 && group_place != 0)
        group_place = atomicAdd(args.summary.of.listed, group_place);
    barrier();
    for (place += group_place; own != 0; own &= own - 1) {
        uint vertex = first + findLSB(own) * GROUP_SIZE;
        args.visits.at[place++] = uvec2(vertex, args.distances.at[vertex]);
    }
}
