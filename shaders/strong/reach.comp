// Carries "the pivot reaches it" along each edge, and "it reaches the pivot" against it. Later edges
// see what earlier ones found, so one pass goes many steps. The pivot is the middle edge's source.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS pivot_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/strong/reached.glsl"

void run()
{
    uvec2 ends;
    uint edge = item_index() + args.edge_count / 2;
    edge -= edge >= args.edge_count ? args.edge_count : 0;
    if (item_index() >= item_count ||
        !load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        return;
    if (item_index() == 0)
        set_reached(ends.x, WITH_PIVOT);
    uint source = reached_bits(ends.x), target = reached_bits(ends.y);
    if ((source & ~target & FROM_PIVOT) != 0)
        set_reached(ends.y, FROM_PIVOT);
    if ((target & ~source & TO_PIVOT) != 0)
        set_reached(ends.x, TO_PIVOT);
}
