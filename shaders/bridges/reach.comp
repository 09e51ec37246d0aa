// Notes at both ends of each edge outside the forest where it leads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS reach_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

void lower(uint word, uint value)
{
    if (value < args.reaches.at[word])
        atomicMin(args.reaches.at[word], value);
}

void run()
{
    uvec2 ends;
    if (!read_edge(item_index(), ends) || args.flags.at[item_index()] != 0)
        return;
    uint a = args.places.at[ends.x], b = args.places.at[ends.y];
    lower(2 * max(a, b), min(a, b));
    lower(2 * min(a, b) + 1, ~max(a, b));
}
