// Gives each edge a key that sorts by source and then by target. Without direction, the lesser end
// counts as the source.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS key_ends_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

void run()
{
    uint edge = item_index();
    if (edge >= item_count)
        return;
    uvec2 ends;
    if (!read_edge(edge, ends))
        ends = uvec2(0); // the job fails
    else if (uvec2(args.labels) != uvec2(0))
        ends = uvec2(args.labels.at[ends.x], args.labels.at[ends.y]);
    args.keys.at[edge] = args.directed != 0 || ends.x < ends.y ? ends.yx : ends;
    if (uvec2(args.indices) != uvec2(0))
        args.indices.at[edge] = edge;
}
