// Finds the first vertex that is known to be in the pivot's component.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS pivot_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint word = args.reached.at[item_index()], both = word & word >> 1 & 0x55555555u;
    uint first = item_index() * VERTICES_PER_WORD + findLSB(both) / 2;
    if (both != 0 && first < VIEW(LiveWords, args.root).at[0])
        atomicMin(args.root.at[0], first);
}
