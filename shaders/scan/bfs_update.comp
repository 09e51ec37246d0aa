// Makes the next frontier the current one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex >= item_count || args.next.at[vertex] == 0 || args.status.at[SCAN_UNFINISHED] != 0)
        return;
    args.next.at[vertex] = 0;
    args.frontier.at[vertex] = 1;
    args.visited.at[vertex] = 1;
    args.status.at[SCAN_TERMINATE] = 0;
    if (vertex == args.target)
        args.status.at[SCAN_FOUND_TARGET] = 1;
}
