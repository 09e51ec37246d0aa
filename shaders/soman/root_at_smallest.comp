// Makes each star's least vertex its root, as numbering needs.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex < item_count)
        args.parents.at[vertex] = args.smallest.at[args.parents.at[vertex]];
}
