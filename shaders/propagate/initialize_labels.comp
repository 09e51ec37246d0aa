// Gives each foreground pixel its own index.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/propagate/args.h"
#define ARGS propagate_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint x = pixel % args.width, y = pixel / args.width;
    bool is_set = (args.foreground.at[y * args.row_words + x / 32] >> x % 32 & 1) != 0;
    args.labels.at[pixel] = is_set ? pixel : item_count;
}
