// Gives each edge a 1 if it passes a test, and otherwise a 0.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS flag_edges_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"
#include "shaders/edges/source.glsl"

layout(constant_id = 0) const uint TEST = EDGE_IS_HEAVY;

bool passes(uint edge)
{
    uvec2 ends;
    if (!read_edge(edge, ends))
        return false;
    if (TEST == EDGE_IS_HEAVY)
        return !wide_less(args.edges.weights.at[edge], uvec2(args.least[0], args.least[1]));
    uint at_source = args.values.at[ends.x], at_target = args.values.at[ends.y];
    return max(at_source, at_target) != NONE && (TEST != EDGE_CROSSES || at_source != at_target);
}

void run()
{
    if (item_index() < item_count)
        args.flags.at[item_index()] = uint(passes(item_index()));
}
