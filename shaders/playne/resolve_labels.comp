// Points each pixel at the root of its chain.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"

// One pixel an invocation: with more in flight, chains are longer before anyone has resolved them.
void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint label = args.labels.at[pixel];
    if (label == NONE)
        return;
    uint root = label;
    for (uint next = args.labels.at[root]; next != root; next = args.labels.at[root])
        root = next;
    if (root != label)
        args.labels.at[pixel] = root;
}
