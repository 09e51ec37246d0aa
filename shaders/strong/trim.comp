// Keeps the edges whose source had an edge in, and whose target an edge out, in the pass before.
// Their ends lose their marks.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS strong_args
#include "shaders/common/kernel.glsl"
#include "shaders/strong/keep.glsl"
#include "shaders/strong/stamps.glsl"

bool keeps(uint index, out uvec2 ends)
{
    ends = args.edges.at[index];
    if (ends.x == ends.y || min(args.stamps.at[ends.x].x, args.stamps.at[ends.y].y) + 1 < args.pass)
        return false;
    stamp(ends);
    [[unroll]] for (uint end = 0; end < 2; end++)
        if (args.marks.at[ends[end]] != uvec2(0))
            args.marks.at[ends[end]] = uvec2(0);
    return true;
}

void run()
{
    keep_edges(args.count.at[0]);
}
