// Finds each cluster's highest saddle or, once those are known, the least cluster beyond it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS merge_args
#include "shaders/common/kernel.glsl"
#include "shaders/split/around.glsl"

layout(constant_id = 2) const bool FINDS_PARTNERS = false;

uint cluster_of(uint basin)
{
    return VIEW(Words, args.parents).at[basin - 1];
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count || args.passes.at[pixel] == 0)
        return;
    uint basin = args.basins.at[pixel], own = cluster_of(basin);
    if (FINDS_PARTNERS && args.passes.at[pixel] != args.saddles.at[own])
        return;
    uvec3 position = position_of(pixel);
    uint height = args.heights.at[pixel], highest = 0, partner = NONE;
    [[unroll]] for (int nth = 0; nth < AROUND; nth++) {
        uint other = neighbour(pixel, position, nth), beyond = args.basins.at[other];
        if (beyond == basin || beyond == 0)
            continue;
        uint cluster = cluster_of(beyond), saddle = min(height, args.heights.at[other]);
        if (cluster != own && (saddle > highest || (saddle == highest && cluster < partner))) {
            highest = saddle;
            partner = cluster;
        }
    }
    // A stale value from the cache costs an atomic at worst.
    if (FINDS_PARTNERS) {
        if (partner < args.partners.at[own])
            atomicMin(args.partners.at[own], partner);
        return;
    }
    args.passes.at[pixel] = highest;
    if (highest > args.saddles.at[own])
        atomicMax(args.saddles.at[own], highest);
}
