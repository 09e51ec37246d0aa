// Points each basin straight at its cluster, hands its peak to that, and readies the next round.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS merge_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint basin = item_index();
    if (basin >= item_count)
        return;
    // Only its own invocation writes an entry, so the last value there is the root.
    uint root = args.parents.at[basin];
    for (uint up = args.parents.at[root]; up != root; up = args.parents.at[root])
        args.parents.at[basin] = root = up;
    if (args.peaks.at[basin] > args.peaks.at[root])
        atomicMax(args.peaks.at[root], args.peaks.at[basin]);
    args.saddles.at[basin] = 0;
    args.partners.at[basin] = NONE;
}
