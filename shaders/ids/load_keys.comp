// Fetches one word of each integer, in the order so far.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS order_args
#include "shaders/common/kernel.glsl"
#include "shaders/ids/signs.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint slot = args.order.at[item_index()];
    if (args.of_high != 0)
        args.keys.at[item_index()] = args.ids.high.at[slot] ^ sign_flip();
    else
        args.keys.at[item_index()] = args.ids.low.at[slot];
}
