// Measures each root's tour or, once the lengths are summed, gives each vertex the place of an arc
// that leaves it. Places count from a tour's end.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS place_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool PLACES = false;

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count)
        return;
    if (PLACES) {
        uvec2 link = args.links.at[args.first_arcs.at[vertex]];
        args.places.at[vertex] = args.starts.at[link.x / 2] + link.y;
    } else {
        args.starts.at[vertex] = args.owned.at[vertex] == NONE ? args.links.at[2 * vertex].y + 1 : 0;
    }
}
