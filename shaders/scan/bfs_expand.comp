// Takes each active vertex off the frontier, and flags its unvisited neighbours as the next.
// A hub stays on the frontier until dispatch after dispatch has got through its edges.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS scan_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint EDGES_A_DISPATCH = 4096;
// A hub's one invocation would otherwise wait for memory twice at every edge.
layout(constant_id = 1) const uint AT_ONCE = 8;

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
    for (uint done = 0, count = end - first; done < count; done += AT_ONCE) {
        uint neighbours[AT_ONCE], visited[AT_ONCE];
        [[unroll]] for (uint i = 0; i < AT_ONCE; i++)
            neighbours[i] = args.neighbours.at[first + min(done + i, count - 1)];
        [[unroll]] for (uint i = 0; i < AT_ONCE; i++)
            visited[i] = args.visited.at[neighbours[i]];
        [[unroll]] for (uint i = 0; i < AT_ONCE; i++) {
            if (visited[i] == 0 && done + i < count) {
                args.distances.at[neighbours[i]] = depth;
                args.next.at[neighbours[i]] = 1;
            }
        }
    }
}
