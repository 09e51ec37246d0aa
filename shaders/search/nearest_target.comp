// Finds the least distance among the targets or, once that is known, the first target at it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS nearest_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint target = args.targets.at[item_index()], distance = args.distances.at[target];
    if (args.has_distance == 0)
        atomicMin(args.nearest.at[0], distance);
    else if (distance != NONE && distance == args.nearest.at[0])
        atomicMin(args.nearest.at[1], target);
}
