// Makes the sources the first frontier.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint source = args.active_list.at[item_index()];
    args.frontier.at[source] = 1;
    args.visited.at[source] = 1;
    if (source == args.target)
        args.status.at[SCAN_FOUND_TARGET] = 1;
}
