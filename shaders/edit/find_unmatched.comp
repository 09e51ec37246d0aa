// Finds the first edge in a removal's body that the graph does not have.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS match_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i < item_count && args.matched.at[i] == 0 &&
        (i == 0 || args.keys.at[i - 1] != args.keys.at[i]))
        atomicMin(args.first_absent.at[0], args.indices.at[i]);
}
