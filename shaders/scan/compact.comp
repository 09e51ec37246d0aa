// Lists the frontier's vertices, each at its prefix sum.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex == 0)
        args.status.at[SCAN_ACTIVE_COUNT] = args.places.at[item_count];
    if (vertex < item_count && args.frontier.at[vertex] != 0)
        args.active_list.at[args.places.at[vertex]] = vertex;
}
