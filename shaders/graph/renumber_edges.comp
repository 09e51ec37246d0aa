// Copies edges, with each end at its new position.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/graph/args.h"
#define ARGS renumber_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"

void run()
{
    uvec2 ends;
    if (item_index() < item_count &&
        load_edge(args.edges, item_index(), args.vertex_count, args.first_bad_edge, ends))
        args.renumbered.at[item_index()] =
            uvec2(args.positions.at[ends.x], args.positions.at[ends.y]);
}
