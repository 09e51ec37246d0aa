// Gives each vertex the rank of an ancestor if that is less, and doubles its jump.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS inherit_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count)
        return;
    uint ancestor = args.jumps.at[vertex];
    args.doubled.at[vertex] = ancestor == NONE ? NONE : args.jumps.at[ancestor];
    // The ancestor's may be falling meanwhile, and either value is that of a nearest source.
    if (ancestor != NONE)
        args.ranks.at[vertex] = min(args.ranks.at[vertex], args.ranks.at[ancestor]);
}
