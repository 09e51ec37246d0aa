// Counts the components of each image of a batch, and finds the greatest count.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS item_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint item = item_index();
    if (item >= item_count)
        return;
    uint count = args.item_starts.at[item + 1] - args.item_starts.at[item];
    args.counts.at[item] = count;
    if (count > VIEW(LiveWords, args.greatest).at[0])
        atomicMax(args.greatest.at[0], count);
}
