// Joins each cluster whose peak stands no more than the tolerance above its highest saddle to the
// cluster beyond that saddle.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS merge_args
#include "shaders/common/kernel.glsl"
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"

void run()
{
    uint cluster = item_index();
    if (cluster >= item_count || args.partners.at[cluster] == NONE)
        return;
    uint peak = args.peaks.at[cluster], saddle = args.saddles.at[cluster];
    if (peak != saddle && uintBitsToFloat(peak) - uintBitsToFloat(saddle) > args.tolerance)
        return;
    unite(cluster, args.partners.at[cluster]);
    if (args.merged.at[0] == 0)
        args.merged.at[0] = 1;
}
