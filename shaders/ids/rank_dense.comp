// Replaces each slot's id by the count of bits before its own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS dense_args
#include "shaders/common/kernel.glsl"
#include "shaders/numbering/rank.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint offset = args.low.at[item_index()] - args.least;
    args.low.at[item_index()] = rank_of_root(offset / 32, offset % 32);
}
