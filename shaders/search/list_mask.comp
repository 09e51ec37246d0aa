// Counts a mask's pixels that are foreground, and lists as many as there is room for, in any order.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS mask_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint bits = args.mask.at[item_index()] & args.foreground.at[item_index()];
    if (bits == 0)
        return;
    uint place = atomicAdd(args.count.at[0], bitCount(bits));
    for (; bits != 0 && place < args.capacity; bits &= bits - 1)
        args.pixels.at[place++] = item_index() * 32 + findLSB(bits);
}
