// Finds the best rating in each group, and then, with PICKS, a text that has it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS tie_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool PICKS = false;

uint rating_of(uint slot)
{
    if (args.pivot_seed == 0)
        return args.ids.sizes.at[slot];
    uint mixed = (slot ^ args.pivot_seed * 0x9e3779b1u) * 0x85ebca6bu;
    return (mixed ^ mixed >> 15) * 0xc2b2ae35u;
}

void run()
{
    uint i = item_index();
    if (i >= item_count || args.stays.at[i] == args.stays.at[i + 1])
        return;
    uint slot = args.slots.at[i], group = args.groups.at[i], rating = rating_of(slot);
    if (PICKS && rating == args.depths.at[group])
        args.pivots.at[group] = slot; // any of several will do
    if (!PICKS && rating > args.depths.at[group])
        atomicMax(args.depths.at[group], rating);
}
