// Adds up each pair's faces, and writes its labels as its own image numbers them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/contacts/args.h"
#define ARGS contact_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool BATCH = false;

// The last image that has fewer components before it than `label`.
uint item_of(uint label)
{
    uint item = 0;
    for (uint step = 1u << findMSB(args.item_count); step > 0; step /= 2)
        if (item + step < args.item_count && args.item_starts.at[item + step] < label)
            item += step;
    return item;
}

void run()
{
    uint place = item_index();
    if (place >= item_count)
        return;
    uint row = args.heads.at[place + 1] - 1;
    atomicAdd(args.totals.at[row], args.faces.at[place]);
    if (args.heads.at[place] != row)
        return;
    uvec2 pair = args.pairs.at[place];
    if (BATCH) {
        uint item = item_of(pair.x);
        args.images.at[row] = item;
        pair -= args.item_starts.at[item];
    }
    args.firsts.at[row] = pair.y;
    args.seconds.at[row] = pair.x;
}
