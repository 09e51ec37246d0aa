// Replaces each pixel's nearest site with that site's label.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS take_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint quad = item_index();
    if (quad >= item_count)
        return;
    uvec4 sites = args.sites.at[quad], labels = uvec4(0);
    uint allowed = 15;
    if (uvec2(args.allowed) != uvec2(0))
        allowed = args.allowed.at[quad / 8] >> (quad % 8 * 4);
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (quad * 4 + i < args.pixel_count && sites[i] != NONE && (allowed >> i & 1) != 0)
            labels[i] = args.labels.at[sites[i]];
    args.sites.at[quad] = labels;
}
