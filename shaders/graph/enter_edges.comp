// Counts each vertex's neighbours or, once the counts are offsets, puts them in their rows.
// Self-loops lead nowhere, and are left out.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/graph/args.h"
#define ARGS csr_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"

layout(constant_id = 0) const bool PLACES = false;

void enter(uint from, uint to)
{
    uint place = atomicAdd(args.cursors.at[from], 1);
    if (PLACES)
        args.neighbours.at[place] = to;
}

void run()
{
    uvec2 ends;
    if (item_index() >= item_count ||
        !load_edge(args.edges, item_index(), args.vertex_count, args.first_bad_edge, ends) ||
        ends.x == ends.y)
        return;
    if (uvec2(args.open) != uvec2(0) && !(plane_bit(args.open, ends.x) && plane_bit(args.open, ends.y)))
        return;
    if (args.forward != 0)
        enter(ends.x, ends.y);
    if (args.backward != 0)
        enter(ends.y, ends.x);
}
