// Copies words one by one, since neither end need be aligned for quads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/copy/args.h"
#define ARGS copy_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint first = group_index() * GROUP_SIZE * COPIED_AT_ONCE + local_index, words[COPIED_AT_ONCE];
    [[unroll]] for (uint i = 0; i < COPIED_AT_ONCE; i++)
        words[i] = args.from.at[min(first + i * GROUP_SIZE, args.count - 1)];
    [[unroll]] for (uint i = 0; i < COPIED_AT_ONCE; i++)
        if (first + i * GROUP_SIZE < args.count)
            args.to.at[first + i * GROUP_SIZE] = words[i];
}
