// Exclusive sums within each block, of the values or of how many bits they have set.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/prefix_sum/args.h"
#define ARGS sum_args
#include "shaders/common/kernel.glsl"
#include "shaders/prefix_sum/quad_sums.glsl"

layout(constant_id = 0) const bool COUNT_BITS = false;
layout(constant_id = 1) const bool PACKS = false; // each sum above its value

const uint QUADS = SUM_BLOCK / 4 / GROUP_SIZE; // for each invocation

void run()
{
    uint first = item_index() * QUADS, own_total = 0, total;
    uvec4 sums[QUADS];
    [[unroll]] for (uint i = 0; i < QUADS; i++) {
        uvec4 four = load_quad(args.values, first + i, args.count);
        sums[i] = sums_within(COUNT_BITS ? uvec4(bitCount(four)) : four, own_total);
        if (PACKS)
            sums[i] = sums[i] << PACKED_ROOTS | four;
    }
    uint before = group_exclusive_sum(own_total, total);
    [[unroll]] for (uint i = 0; i < QUADS; i++)
        if ((first + i) * 4 < args.count)
            args.sums.at[first + i] = (PACKS ? before << PACKED_ROOTS : before) + sums[i];
    if (local_index == 0)
        args.block_totals.at[group_index()] = total;
}
