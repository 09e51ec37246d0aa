// Replaces each pixel's label from before the filters with its component's heir.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sieve/args.h"
#define ARGS sieve_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint pixel = item_index();
    if (pixel < item_count && args.found.at[pixel] != 0)
        args.found.at[pixel] = args.links.at[2 * args.found.at[pixel] - 1];
}
