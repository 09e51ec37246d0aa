// Renumbers the kept components. The others get the label before the first: 0, or -1 in a graph.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS relabel_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec4 labels = args.labels.at[item_index()];
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint component = labels[i] - args.first_label;
        if (item_index() * 4 + i < args.element_count && component != NONE) {
            uint rank = args.kept.at[component];
            labels[i] = args.first_label + (args.kept.at[component + 1] > rank ? rank : NONE);
        }
    }
    args.labels.at[item_index()] = labels;
}
