// Adds to each sum what came before its block.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/prefix_sum/args.h"
#define ARGS sum_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() * 4 < args.count)
        args.sums.at[item_index()] += args.block_totals.at[group_index()];
}
