// Finds each group's first row and its size. Reading first keeps a common value from queueing atomics.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/records/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint row = item_index();
    if (row >= item_count || args.skipped.at[row] != 0)
        return;
    uint group = args.groups.at[row];
    if (row < args.firsts.at[group])
        atomicMin(args.firsts.at[group], row);
    if (args.max_shared != NONE && args.sizes.at[group] <= args.max_shared)
        atomicAdd(args.sizes.at[group], 1);
}
