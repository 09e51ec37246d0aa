// Runs the step that the planner chose. All kinds share one kernel, because an indirect dispatch
// costs as much when it is empty as a small level does.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/adaptive/args.h"
#define ARGS adaptive_args
#include "shaders/common/kernel.glsl"
#include "shaders/adaptive/frontier.glsl"
#include "shaders/adaptive/push.glsl"
#include "shaders/adaptive/sweeps.glsl"

void run()
{
    uint step = args.state.of.step;
    level = args.state.of.level;
    side = args.state.of.side;
    if (IMAGE)
        own_directions = share_of_directions(VERTEX_SHARERS);
    if (local_index == 0)
        local_counts[0] = local_counts[1] = local_counts[2] = group_vertices = group_chunks =
            group_edges = 0;
    if (local_index < SWEEP_WORDS)
        swept_bits[local_index] = 0;
    barrier();

    if (!IMAGE && step == STEP_SNAPSHOT) {
        snapshot();
    } else if (!IMAGE && step == STEP_PULL) {
        pull();
    } else if (step == STEP_ASYNC) {
        uvec2 last = run_async();
        queue_local_vertices(last.x, last.y);
    } else {
        if (step == STEP_PUSH)
            push();
        else if (step == STEP_GATHER)
            gather();
        else if (item_index() < args.state.of.now.vertices)
            collect(args.even_vertices.at[item_index()]);
        barrier();
        queue_local_vertices(0, min(local_counts[0], 2 * LOCAL_CAPACITY));
    }
}
