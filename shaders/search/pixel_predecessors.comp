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
    uint own = args.distances.at[pixel], row, x;
    if (own == NONE || own == 0)
        return NONE;
    uvec3 position = position_of(pixel);
    for (uint direction = first_direction(); direction < end_of_directions(); direction++)
        if (step_from(position, direction, row, x) &&
            args.distances.at[row * args.lattice.width + x] == own - 1)
            return row * args.lattice.width + x;
    return NONE;
}

void run()
{
    if (item_index() < item_count)
        args.predecessors.at[item_index()] = predecessor_of(item_index());
}
