// Flags the first of each group of equal keys.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS key_group_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uint place = uvec2(args.indices) != uvec2(0) ? args.indices.at[i] : i;
    args.flags.at[place] = uint(i == 0 || args.keys.at[i] != args.keys.at[i - 1]);
}
