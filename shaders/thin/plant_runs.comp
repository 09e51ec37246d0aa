// Makes each run a tree of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/thin/args.h"
#define ARGS thin_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() < item_count)
        VIEW(Quads, args.parents).at[item_index()] = item_index() * 4 + uvec4(0, 1, 2, 3);
}
