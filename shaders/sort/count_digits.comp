// Counts how often each digit occurs in a tile.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sort/args.h"
#define ARGS sort_args
#include "shaders/common/kernel.glsl"
#include "shaders/sort/digits.glsl"

shared uint counts[DIGITS];

void run()
{
    counts[local_index] = 0;
    barrier();
    for (uint i = local_index; i < tile_size(); i += GROUP_SIZE)
        atomicAdd(counts[digit_at(tile_start() + i)], 1);
    barrier();
    args.counts.at[local_index * args.tile_count + group_index()] = counts[local_index];
}
