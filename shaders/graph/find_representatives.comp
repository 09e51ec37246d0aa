// Finds each label's first vertex or, once they are found, gives each vertex that of its label.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/graph/args.h"
#define ARGS representative_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool SPREADS = false;

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count)
        return;
    uint label = args.labels.at[vertex];
    if (SPREADS)
        args.representatives.at[vertex] = label == NONE ? NONE : args.firsts.at[label];
    else if (label != NONE && (vertex == 0 || args.labels.at[vertex - 1] != label) &&
             vertex < args.firsts.at[label])
        atomicMin(args.firsts.at[label], vertex);
}
