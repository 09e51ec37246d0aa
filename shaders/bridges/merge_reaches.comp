// Makes one level of the reaches from the one below.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS level_of_reaches_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 reach = uvec2(NONE);
    [[unroll]] for (uint i = 0; i < REACH_FAN; i++)
        reach = min(reach, args.below.at[min(item_index() * REACH_FAN + i, args.below_count - 1)]);
    args.above.at[item_index()] = reach;
}
