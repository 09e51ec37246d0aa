// Lists the distances of some places.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS read_distances_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint place = args.places.at[item_index()];
    args.listed.at[item_index()] = place == NONE ? NONE : args.distances.at[place];
}
