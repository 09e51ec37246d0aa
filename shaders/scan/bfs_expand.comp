// Takes each active vertex off the frontier, and flags its unvisited neighbours as the next.
// A hub stays on the frontier until dispatch after dispatch has got through its edges.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint EDGES_A_DISPATCH = 4096;

void run()
{
    if (item_index() >= item_count)
        return;
    uint vertex = args.active_list.at[item_index()];
    uint first = max(args.offsets.at[vertex], args.resume_at.at[vertex]);
    uint depth = args.distances.at[vertex] + 1, end = args.offsets.at[vertex + 1];
    if (end - first > EDGES_A_DISPATCH) {
        end = args.resume_at.at[vertex] = first + EDGES_A_DISPATCH;
        args.status.at[SCAN_UNFINISHED] = 1;
    } else {
        args.frontier.at[vertex] = 0;
    }
    for (uint edge = first; edge < end; edge++) {
        uint neighbour = args.neighbours.at[edge];
        if (args.visited.at[neighbour] == 0) {
            args.distances.at[neighbour] = depth;
            args.next.at[neighbour] = 1;
        }
    }
}
