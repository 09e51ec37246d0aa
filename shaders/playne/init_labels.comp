// Points each pixel at an equal one above it, else at an equal one to its left, else at itself.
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
    uvec2 at = place_of(pixel);
    bool up = equals_up(at), left = equals_left(at);
    uint label = up ? pixel - args.width : pixel - uint(left);
    args.labels.at[pixel] = is_set(args.foreground, at) ? label : NONE;
}
