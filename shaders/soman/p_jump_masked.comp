// Moves each former root to its grandparent, and retires it once its parent is a root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"
#include "shaders/soman/flag.glsl"

bool change(uint vertex)
{
    if (args.mask.at[vertex] != MASK_ROOT)
        return false;
    uint parent = args.parents.at[vertex], grandparent = args.parents.at[parent];
    if (parent == grandparent)
        args.mask.at[vertex] = MASK_RETIRED;
    else
        args.parents.at[vertex] = grandparent;
    return parent != grandparent;
}
