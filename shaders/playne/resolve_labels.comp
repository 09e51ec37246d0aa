// Points each pixel at the root of its chain.
// their reads wait together.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"

uint hop(uint label)
{
    return label == NONE ? NONE : args.labels.at[label];
}

uvec4 hop(uvec4 labels)
{
    return uvec4(hop(labels.x), hop(labels.y), hop(labels.z), hop(labels.w));
}

// One pixel an invocation: with more in flight, chains are longer before anyone has resolved them.
void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint label = args.labels.at[pixel];
    if (label == NONE)
        return;
    uint root = find_root(label);
    if (root != label)
        args.labels.at[pixel] = root;
}
