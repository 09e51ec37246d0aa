// Links each dropped component to the neighbour that it meets first among those of the highest rank.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sieve/args.h"
#define ARGS sieve_args
#include "shaders/common/kernel.glsl"
#include "shaders/sieve/neighbours.glsl"

void run()
{
    uint own = item_index();
    if (own >= item_count || args.meetings.at[own] == NONE)
        return;
    uint pixel = args.meetings.at[own], chosen = args.found.at[pixel] - 1;
    uvec3 position = position_of(pixel);
    for (uint nth = 0; nth < AROUND && chosen == own; nth++) {
        uint beside = neighbour(pixel, position, nth), other = args.found.at[beside] - 1;
        if (beside < pixel && other != NONE && args.ranks.at[other] == args.best.at[own])
            chosen = other;
    }
    args.links.at[2 * own] = chosen;
}
