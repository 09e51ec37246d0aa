// Makes each vertex a tree of its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS span_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    args.parents.at[item_index()] = item_index();
    args.owned.at[item_index()] = NONE;
}
