// Moves each edge to the roots of its ends. Marks that have settled are equal all round a cycle, so
// an edge between unequal ones is then cut, by making it a self-loop.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS strong_args
#include "shaders/common/kernel.glsl"
#include "shaders/strong/stamps.glsl"
#include "shaders/union_find/forest.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 given = args.edges.at[item_index()];
    if (given.x == given.y)
        return;
    uvec2 ends = uvec2(find_root(given.x), find_root(given.y));
    if (args.cuts != 0 && args.marks.at[ends.x] != args.marks.at[ends.y])
        ends.y = ends.x;
    if (ends != given)
        args.edges.at[item_index()] = ends;
    if (ends.x != ends.y)
        stamp(ends);
}
