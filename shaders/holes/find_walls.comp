// Names the region that encloses each hole with a mixed rim, and lets that hole start again.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS region_args
#include "shaders/common/kernel.glsl"
#include "shaders/holes/regions.glsl"

void run()
{
    uint hole = item_index(), wall = OUTSIDE;
    if (hole >= item_count)
        return;
    if (args.states.at[hole] == MIXED_RIM) {
        uint first = ~args.hole_records.at[hole * SHORT_RECORD + RECORD_NOT_FIRST];
        wall = region_before(find_root(first + 1));
        args.states.at[hole] = 0;
    }
    args.walls.at[hole] = wall;
}
