// Finds each star's least vertex, which hooking in both directions does not leave at its root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count)
        return;
    uint root = args.parents.at[vertex];
    if (vertex < args.smallest.at[root])
        atomicMin(args.smallest.at[root], vertex);
}
