// Gives each pixel its first neighbour in raster order that is one level nearer.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"

uint predecessor_of(uint pixel)
{
    uint own = args.distances.at[pixel];
    if (own == NONE || own == 0)
        return NONE;
    uvec3 position = position_of(pixel);
    for (uint left = args.lattice.directions; left != 0; left &= left - 1) {
        uint neighbour = step_from(pixel, position, left);
        if (neighbour != NONE && args.distances.at[neighbour] == own - 1)
            return neighbour;
    }
    return NONE;
}

void run()
{
    if (item_index() < item_count)
        args.predecessors.at[item_index()] = predecessor_of(item_index());
}
