// Takes each active vertex off the frontier, and flags its unvisited neighbours as the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

const uint EDGES_A_CHECKPOINT = 1024;

void run()
{
    if (item_index() >= item_count)
        return;
    uint vertex = args.active_list.at[item_index()];
    args.frontier.at[vertex] = 0;
    uint depth = args.distances.at[vertex] + 1, end = args.offsets.at[vertex + 1];
    for (uint edge = max(args.offsets.at[vertex], args.resume_at.at[vertex]); edge < end; edge++) {
        if (edge % EDGES_A_CHECKPOINT == 0) // in case the driver cuts a hub's loop short
            args.resume_at.at[vertex] = edge;
        uint neighbour = args.neighbours.at[edge];
        if (args.visited.at[neighbour] == 0) {
            args.distances.at[neighbour] = depth;
            args.next.at[neighbour] = 1;
        }
    }
}
