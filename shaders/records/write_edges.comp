// Writes an edge from each flagged row's record to that of its group's first row.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/records/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint row = item_index();
    if (row >= item_count || args.sums.at[row] == args.sums.at[row + 1])
        return;
    uint first = args.firsts.at[args.groups.at[row]];
    args.edges.at[args.sums.at[row]] = uvec2(args.records.at[row], args.records.at[first]);
}
