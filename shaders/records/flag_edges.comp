// Flags the rows that are joined to their group's first, and counts the groups that are too large.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/records/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint row = item_index();
    if (row >= item_count)
        return;
    uint group = args.groups.at[row];
    bool is_first = args.firsts.at[group] == row;
    bool is_too_large = args.max_shared != NONE && args.sizes.at[group] > args.max_shared;
    args.sums.at[row] = uint(args.skipped.at[row] == 0 && !is_first && !is_too_large);
    if (is_first && is_too_large)
        atomicAdd(args.ignored.at[0], 1);
}
