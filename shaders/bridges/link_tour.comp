// Lists the arcs out of each vertex or, once they are listed, links the Euler tour of each tree: an
// arc into a vertex is followed by the one after its own reverse in that vertex's circular list.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS tour_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool LINKS = false;

void run()
{
    uint arc = item_index();
    if (arc >= item_count)
        return;
    uint edge = args.owned.at[arc / 2];
    uvec2 ends = edge == NONE ? uvec2(NONE, arc / 2) : args.ends.at[edge];
    uint tail = arc % 2 == 0 ? ends.x : ends.y, head = arc % 2 == 0 ? ends.y : ends.x;
    if (!LINKS) {
        if (tail != NONE)
            args.next_arcs.at[arc] = atomicExchange(args.first_arcs.at[tail], arc);
    } else if (head == NONE) {
        args.links.at[arc] = uvec2(arc, 0);
    } else {
        uint next = args.next_arcs.at[arc ^ 1];
        args.links.at[arc] = uvec2(next != NONE ? next : args.first_arcs.at[head], 1);
    }
}
