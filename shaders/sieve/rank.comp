// Ranks each component as a neighbour, and links it to itself.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sieve/args.h"
#define ARGS sieve_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint component = item_index(), record = component * SHORT_RECORD;
    if (component >= item_count)
        return;
    uint label = args.kept.at[~args.records.at[record + RECORD_NOT_FIRST]];
    args.ranks.at[component] = args.records.at[record + RECORD_SIZE] + (label != 0 ? WAS_KEPT : 0);
    args.best.at[component] = 0;
    args.meetings.at[component] = NONE;
    VIEW(Pairs, args.links).at[component] = uvec2(component, label != 0 ? label : KEEPS_ITS_VALUE);
}
