// Links each corridor pixel to its two neighbours, and queues the pixels not yet expanded.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/relax/corridors.glsl"
#include "shaders/relax/queue.glsl"

// Within a corridor it leads to the neighbour's link that goes on the same way.
uvec2 link_to(uint neighbour, uint from)
{
    uint slot = slot_of(neighbour);
    if (slot == NONE)
        return uvec2(LINK_ENDS | neighbour, 1);
    uvec2 two;
    open_neighbours(neighbour, two);
    return uvec2(2 * slot + uint(two.x == from), 1);
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint slot = slot_of(pixel), distance = args.distances.at[pixel];
    if (slot != NONE) {
        uvec2 two;
        open_neighbours(pixel, two);
        args.links.at[2 * slot] = link_to(two.x, pixel);
        args.links.at[2 * slot + 1] = link_to(two.y, pixel);
    } else if (distance != NONE && distance >= args.level) {
        enqueue(1, pixel);
    }
}
