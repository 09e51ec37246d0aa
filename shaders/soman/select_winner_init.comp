// Points each edge's larger end at its smaller. Of several writers, any one may win.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"

void run()
{
    uvec2 ends;
    if (item_index() < item_count &&
        load_edge(args.edges, item_index(), args.vertex_count, args.first_bad_edge, ends))
        args.parents.at[max(ends.x, ends.y)] = min(ends.x, ends.y);
}
