// Renumbers components through a table. Dropped ones get 0, or -1 in a graph.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS relabel_args
#include "shaders/common/kernel.glsl"

// The table holds the prefix sums of flags for those to keep, and not their new numbers.
layout(constant_id = 0) const bool DROPS = false;

void run()
{
    if (item_index() >= item_count)
        return;
    uvec4 labels = args.labels.at[item_index()];
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint component = labels[i] - args.first_label;
        if (item_index() * 4 + i < args.label_count && component != NONE) {
            uint number = args.table.at[component];
            if (DROPS && args.table.at[component + 1] == number)
                number = NONE;
            labels[i] = args.first_label + number;
        }
    }
    args.labels.at[item_index()] = labels;
}
