// Starts an order: each slot in its own place.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS order_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() < item_count)
        args.order.at[item_index()] = item_index();
}
