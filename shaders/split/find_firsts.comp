// Finds each cluster's first pixel, in `partners`. Or, once those are known, makes `passes` a forest
// in which each pixel points at its cluster's first.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS merge_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool POINTS = false;

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint basin = args.basins.at[pixel], first = NONE;
    if (basin != 0 && (POINTS || pixel == 0 || args.basins.at[pixel - 1] != basin)) {
        uint cluster = VIEW(Words, args.parents).at[basin - 1];
        first = args.partners.at[cluster];
        if (!POINTS && pixel < first)
            atomicMin(args.partners.at[cluster], pixel);
    }
    if (POINTS)
        args.passes.at[pixel] = first;
}
