// Doubles the known part of a long path, and the length of every vertex's jump.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS path_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint index = item_index(), unknown = args.steps - args.known;
    if (index >= item_count)
        return;
    if (index < min(args.known, unknown))
        args.path.at[unknown - 1 - index] = args.jumps.at[args.path.at[args.steps - 1 - index]];
    uint ancestor = args.jumps.at[index];
    args.doubled.at[index] = ancestor == NONE ? NONE : args.jumps.at[ancestor];
}
