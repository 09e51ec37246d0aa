// Moves every vertex to its grandparent.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"
#include "shaders/soman/flag.glsl"

bool change(uint vertex)
{
    uint parent = args.parents.at[vertex], grandparent = args.parents.at[parent];
    if (parent != grandparent)
        args.parents.at[vertex] = grandparent;
    return parent != grandparent;
}
