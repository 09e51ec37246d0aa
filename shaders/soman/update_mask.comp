// Marks each vertex as a root or a leaf.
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
        args.mask.at[vertex] = args.parents.at[vertex] == vertex ? MASK_ROOT : MASK_LEAF;
}
