// Counts the ends of edges at each vertex, so that a loop counts twice.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS degree_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

void run()
{
    uvec2 ends;
    if (!read_edge(item_index(), ends))
        return;
    atomicAdd(args.degrees.at[ends.x], 1);
    atomicAdd(args.degrees.at[ends.y], 1);
}
