// Queues the tiles that have pixels not yet expanded.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"
#include "shaders/relax/queue.glsl"

void run()
{
    uint distance = item_index() < item_count ? args.distances.at[item_index()] : NONE;
    if (distance == NONE || distance < args.level)
        return;
    uvec2 tile = position_of(item_index()).xy / TILE_SIDE;
    enqueue(1, tile.y * divide_up(args.lattice.width, TILE_SIDE) + tile.x);
}
