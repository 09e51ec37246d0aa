// Gives each pixel its region, and makes each region a block of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS region_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint pixel = item_index(), first;
    if (pixel >= item_count)
        return;
    uint hole = args.holes.at[pixel], piece = args.regions.at[pixel];
    if (hole != 0)
        first = ~args.hole_records.at[(hole - 1) * SHORT_RECORD + RECORD_NOT_FIRST];
    else
        first = ~args.piece_records.at[(piece - 1) * SHORT_RECORD + RECORD_NOT_FIRST];
    args.regions.at[pixel] = first + 1;
    if (pixel == first)
        args.blocks.at[first + 1] = first + 1;
}
