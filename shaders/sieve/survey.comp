// Finds the highest rank among each dropped component's neighbours or, once that is known, where it
// first meets one of that rank. Two pixels meet at the later of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sieve/args.h"
#define ARGS sieve_args
#include "shaders/common/kernel.glsl"
#include "shaders/sieve/neighbours.glsl"

layout(constant_id = 2) const bool FINDS_MEETINGS = false;

bool is_background(uint pixel)
{
    return args.has_background != 0 &&
           (uvec2(args.allowed) == uvec2(0) || plane_bit(args.allowed, pixel));
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count || args.kept.at[pixel] != 0 || args.found.at[pixel] == 0)
        return;
    uint own = args.found.at[pixel] - 1, best = args.best.at[own], highest = 0, meeting = NONE;
    uvec3 position = position_of(pixel);
    for (uint nth = 0; nth < AROUND; nth++) {
        uint beside = neighbour(pixel, position, nth), other = args.found.at[beside] - 1;
        if (!FINDS_MEETINGS && other == NONE && is_background(beside))
            args.links.at[2 * own + 1] = 0;
        if (other == NONE || other == own)
            continue;
        highest = max(highest, args.ranks.at[other]);
        if (args.ranks.at[other] == best)
            meeting = min(meeting, max(pixel, beside));
    }
    if (!FINDS_MEETINGS && highest > best)
        atomicMax(args.best.at[own], highest);
    if (FINDS_MEETINGS && meeting < args.meetings.at[own])
        atomicMin(args.meetings.at[own], meeting);
}
