// Gives each corridor pixel its distance by way of the better of its two ends.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/relax/corridors.glsl"

uint distance_by(uvec2 link)
{
    uint to_end = link.x < LINK_ENDS ? NONE : args.distances.at[link.x - LINK_ENDS];
    return to_end == NONE ? NONE : to_end + link.y;
}

void run()
{
    uint slot = item_index() < item_count ? slot_of(item_index()) : NONE;
    if (slot == NONE)
        return;
    uvec4 both = VIEW(Quads, args.links).at[slot];
    args.distances.at[item_index()] = min(distance_by(both.xy), distance_by(both.zw));
}
