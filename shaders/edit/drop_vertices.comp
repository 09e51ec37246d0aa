// Clears the flag of each vertex that a removal lists.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS drop_vertices_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint named = args.listed.at[item_index()];
    uint vertex = args.places.in_graph.at[args.places.in_union.at[named]];
    if (vertex == args.places.absent)
        atomicMin(args.first_absent.at[0], named);
    else
        args.keeps_vertex.at[vertex] = 0;
}
