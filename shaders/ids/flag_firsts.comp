// Flags each sorted integer that differs from the one before. The keys are the word sorted last.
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
    bool first = i == 0 || args.keys.at[i] != args.keys.at[i - 1];
    if (!first && args.of_high != 0)
        first = args.ids.low.at[args.order.at[i]] != args.ids.low.at[args.order.at[i - 1]];
    args.sums.at[i] = uint(first);
}
