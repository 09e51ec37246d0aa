// Sets the bit of each slot's id.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS dense_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint offset = args.low.at[item_index()] - args.least, bit = 1u << offset % 32;
    if ((args.ranks.roots.at[offset / 32] & bit) == 0)
        atomicOr(args.ranks.roots.at[offset / 32], bit);
}
