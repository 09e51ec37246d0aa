// Gives each basin the height of its peak, and makes it a cluster. Until now, `passes` has held the
// forest in which the pixels climbed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS merge_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint parent = args.passes.at[pixel];
    args.passes.at[pixel] = uint(parent != NONE);
    if (parent != pixel)
        return;
    uint basin = args.basins.at[pixel] - 1;
    args.parents.at[basin] = basin;
    args.peaks.at[basin] = args.heights.at[pixel];
    args.saddles.at[basin] = 0;
    args.partners.at[basin] = NONE;
}
