// Points each pixel further up its slope. What another invocation writes meanwhile is on the same
// slope, so it does not matter whether that is seen.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS climb_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = args.parents.at[item_index()], parent = first;
    for (uint hop = 0; hop < JUMP_HOPS && parent != NONE; hop++) {
        uint above = args.parents.at[parent];
        if (above == parent)
            break;
        parent = above;
    }
    if (parent != first)
        args.parents.at[item_index()] = parent;
}
