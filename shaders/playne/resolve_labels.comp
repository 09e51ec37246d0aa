// Points each pixel at the root of its chain.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"
#include "shaders/playne/equivalence.glsl"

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
