// Turns pairs of ends into two columns.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS split_ends_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 ends = args.ends.at[item_index()];
    args.sources.at[item_index()] = ends.x;
    args.targets.at[item_index()] = ends.y;
}
