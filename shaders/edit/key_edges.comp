// Gives each edge that a removal names a key to be sorted by.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS key_edges_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/edit/keys.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 named, ends = uvec2(args.places.absent);
    if (load_edge(args.edges, item_index(), args.places.count, args.first_bad_edge, named))
        ends = uvec2(args.places.in_graph.at[args.places.in_union.at[named.x]],
                     args.places.in_graph.at[args.places.in_union.at[named.y]]);
    args.keys.at[item_index()] = key_of_edge(ends, args.directed);
    args.indices.at[item_index()] = item_index();
}
