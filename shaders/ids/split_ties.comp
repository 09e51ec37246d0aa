// Writes the sorted texts into the order, and starts a group wherever the key changes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS split_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uvec2 key = args.keys.at[i];
    uint group = wide_right(key, args.group_shift).x;
    uint starts = uint(i == 0 || key != args.keys.at[i - 1]), place = args.places.at[i];
    args.group_starts.at[i] = starts;
    args.depths.at[i] = args.shared_bytes.at[group] + key.x % (1u << args.taken_bits);
    args.order.at[place] = args.slots.at[i];
    args.sums.at[place] = starts;
}
