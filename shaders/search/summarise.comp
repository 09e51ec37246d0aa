// Erases what a search found beyond max_depth or the target's level, and sums up the rest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"

shared uint group_reached, group_depth;

void run()
{
    if (local_index == 0)
        group_reached = group_depth = 0;
    barrier();
    // The target is only ever erased from beyond max_depth, which leaves `limit` the same.
    uint to_target = args.target != NONE ? args.distances.at[args.target] : NONE;
    uint limit = min(min(args.max_depth, to_target), NONE - 1), reached = 0, depth = 0;
    [[unroll]] for (uint first = 0; first < SEARCH_BLOCK / 4; first += GROUP_SIZE) {
        uint quad = group_index() * (SEARCH_BLOCK / 4) + first + local_index;
        uvec4 four = quad * 4 < args.vertex_count ? VIEW(Quads, args.distances).at[quad] : uvec4(NONE);
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (quad * 4 + i >= args.vertex_count || four[i] == NONE)
                continue;
            if (four[i] > limit)
                args.distances.at[quad * 4 + i] = NONE;
            reached += uint(four[i] <= limit);
            depth = max(depth, four[i] <= limit ? four[i] : 0);
        }
    }
    atomicAdd(group_reached, reached);
    atomicMax(group_depth, depth);
    barrier();
    if (local_index == 0) {
        atomicAdd(args.summary.of.reached, group_reached);
        atomicMax(args.summary.of.depth, group_depth);
    }
    if (item_index() == 0 && to_target <= limit)
        args.summary.of.target_steps = to_target + 1;
}
