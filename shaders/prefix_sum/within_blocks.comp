// Exclusive sums within each block, of the values or of how many bits they have set.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/prefix_sum/args.h"
#define ARGS sum_args
#include "shaders/common/kernel.glsl"
#include "shaders/prefix_sum/quad_sums.glsl"

layout(constant_id = 0) const bool COUNT_BITS = false;

void run()
{
    uvec4 four = load_quad(args.values, item_index(), args.count);
    uint total;
    uvec4 sums = exclusive_sums(COUNT_BITS ? uvec4(bitCount(four)) : four, total);
    if (item_index() * 4 < args.count)
        args.sums.at[item_index()] = sums;
    if (local_index == 0)
        args.block_totals.at[group_index()] = total;
}
