// Hooks one star under another along each live edge, and retires the edges inside a star.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/edges.glsl"
#include "shaders/soman/flag.glsl"

// One direction for the whole dispatch, so that no cycle can form.
layout(constant_id = 0) const bool SMALLER_UNDER_LARGER = false;

bool change(uint edge)
{
    uvec2 ends;
    if (args.live.at[edge] == 0 ||
        !load_edge(args.edges, edge, args.vertex_count, args.first_bad_edge, ends))
        return false;
    uint first = args.parents.at[ends.x], second = args.parents.at[ends.y];
    if (first == second) {
        args.live.at[edge] = 0;
        return false;
    }
    // Another edge may overwrite this hook. The edge stays live, and tries again next round.
    if (SMALLER_UNDER_LARGER)
        args.parents.at[min(first, second)] = max(first, second);
    else
        args.parents.at[max(first, second)] = min(first, second);
    return true;
}
