// Marks the sources, which are in the first queue already, as visited.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/queue/args.h"
#define ARGS queue_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() == 0)
        args.state.at[QUEUE_FRONTIER_SIZE] = item_count;
    if (item_index() < item_count)
        args.visited.at[args.queues.at[item_index()]] = 1;
}
