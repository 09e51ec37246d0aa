// Gives each slot its position, and each position its id.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS order_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uint slot = args.order.at[i], position = args.sums.at[i + 1] - 1;
    if (args.sums.at[i] == position) {
        args.distinct.at[position] = uvec2(args.ids.low.at[slot], args.ids.high.at[slot]);
        if (args.is_text != 0)
            args.starts.at[position] = args.ids.sizes.at[slot];
    }
    args.ids.low.at[slot] = position;
}
