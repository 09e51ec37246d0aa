// Adds to each sum the total of all the blocks before its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS prefix_sum_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() < args.count)
        args.sums.at[item_index()] += args.block_totals.at[item_index() / SCAN_BLOCK];
}
