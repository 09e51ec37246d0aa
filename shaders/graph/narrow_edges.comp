// Turns 64-bit or planar edges into pairs of words. An id that does not fit stays out of range.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/graph/args.h"
#define ARGS narrow_args
#include "shaders/common/kernel.glsl"

uint end_at(uint index)
{
    return args.wide != 0 && args.given.at[index + 1] != 0 ? NONE : args.given.at[index];
}

void run()
{
    uint first = item_index() * args.edge_stride;
    if (item_index() < item_count)
        args.edges.at[item_index()] = uvec2(end_at(first), end_at(first + args.end_stride));
}
