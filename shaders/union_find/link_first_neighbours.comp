// Afforest's sample: unites each vertex with its first few neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/union_find/forest.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count)
        return;
    uint first = args.offsets.at[vertex];
    uint end = min(args.offsets.at[vertex + 1], first + SAMPLED_NEIGHBOURS);
    for (uint entry = first; entry < end; entry++)
        unite(vertex, args.neighbours.at[entry]);
}
