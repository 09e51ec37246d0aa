// Counts the vertices at each distance. A shallow search would send them all to a few counters,
// so the first levels are counted in shared memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"

shared uint first_levels[GROUP_SIZE];

void run()
{
    first_levels[local_index] = 0;
    barrier();
    uint end = min((group_index() + 1) * SEARCH_BLOCK, args.vertex_count);
    for (uint vertex = group_index() * SEARCH_BLOCK + local_index; vertex < end; vertex += GROUP_SIZE) {
        uint level = args.distances.at[vertex];
        if (level < GROUP_SIZE)
            atomicAdd(first_levels[level], 1);
        else if (level != NONE)
            atomicAdd(args.levels.at[level], 1);
    }
    barrier();
    if (first_levels[local_index] != 0)
        atomicAdd(args.levels.at[local_index], first_levels[local_index]);
}
