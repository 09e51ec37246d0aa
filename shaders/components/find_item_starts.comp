// For each image of a batch, and one past the last, counts the components before it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS item_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint low = 0, high = args.component_count;
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (first_of(middle) < item_index() * args.item_size)
            low = middle + 1;
        else
            high = middle;
    }
    args.item_starts.at[item_index()] = low;
}
