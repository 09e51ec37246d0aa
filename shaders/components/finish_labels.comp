// Numbers each image of a batch from 1, and narrows the labels to the size that was asked for.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS item_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

layout(constant_id = 0) const bool BATCH = false;
layout(constant_id = 1) const uint LABEL_BYTES = 4;

void run()
{
    uint quad = item_index();
    if (quad >= item_count)
        return;
    uvec4 labels = VIEW(Quads, args.labels).at[quad];
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (BATCH && quad * 4 + i < args.label_count && labels[i] != 0)
            labels[i] -= args.item_starts.at[item_of(labels[i] - 1)];
    if (LABEL_BYTES == 4)
        VIEW(Quads, args.finished).at[quad] = labels;
    else if (LABEL_BYTES == 2)
        VIEW(Pairs, args.finished).at[quad] = labels.xz | labels.yw << 16;
    else
        args.finished.at[quad] = labels.x | labels.y << 8 | labels.z << 16 | labels.w << 24;
}
