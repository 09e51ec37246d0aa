// One invocation takes in what the last step found, and chooses and sizes the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/adaptive/args.h"
#define ARGS plan_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint STEP_GROUP_SIZE = 256;
layout(constant_id = 1) const uint PUSH_SHARE = 64; // small vertices for a workgroup

// A small-world graph is done, or growing fast, before this level, and would only break an
// asynchronous step.
const uint FIRST_ASYNC_LEVEL = 8, FEWEST_ASYNC_LEVELS = 4;

search_state state;

uint choose_after_queueing(bool is_steady)
{
    if (state.now.edges > args.pull_above)
        return STEP_SNAPSHOT;
    bool may_be_async = state.level >= max(state.async_resumes_at, FIRST_ASYNC_LEVEL) &&
                      state.now.chunks == 0 && state.now.vertices < args.async_below;
    return may_be_async && is_steady ? STEP_ASYNC : STEP_PUSH;
}

uint choose_after_broken_async()
{
    state.level = state.async_broke_at;
    state.async_length /= 4;
    // Each break costs a visit to every vertex, so they must get rarer.
    state.async_pause = min(state.async_pause * 2 + 2, 1u << 20);
    state.async_resumes_at = state.level + state.async_pause;
    return STEP_GATHER;
}

uint choose_step()
{
    if (state.step == STEP_NONE)
        return STEP_SEED;
    if (state.step == STEP_SNAPSHOT)
        return STEP_PULL;
    if (state.step == STEP_ASYNC && state.async_broke_at != NONE)
        return choose_after_broken_async();
    if (state.step == STEP_PULL && state.pull_gave_up != 0)
        return STEP_GATHER;

    uint found_before = state.now.found;
    state.now = state.next;
    state.side ^= 1;
    if (state.step == STEP_PUSH || state.step == STEP_PULL)
        state.level++;
    if (state.step == STEP_ASYNC) {
        state.level = state.async_reached;
        state.async_length = min(state.async_length * 2, args.max_async);
    }
    if (state.now.found == 0 || state.level >= args.max_depth ||
        (args.target != NONE && args.distances.at[args.target] <= state.level))
        return STEP_DONE;
    if (state.step == STEP_PULL)
        return state.now.found >= args.push_below ? STEP_PULL : STEP_GATHER;
    if (state.step == STEP_GATHER) // back from pulling, or from a broken asynchronous step
        return STEP_PUSH;
    return choose_after_queueing(state.step == STEP_ASYNC ||
                                 state.now.found <= 2 * found_before + 16);
}

uint prepare_async()
{
    uint groups = divide_up(state.now.vertices, args.async_share);
    state.async_share = args.async_share;
    state.async_length = clamp(state.async_length, FEWEST_ASYNC_LEVELS,
                                groups > 1 ? args.max_shared_async : args.max_async);
    state.async_end = state.level + min(state.async_length, args.max_depth - state.level);
    state.async_broke_at = NONE;
    state.async_reached = state.level;
    return groups;
}

uint groups_for_step()
{
    switch (state.step) {
    case STEP_SEED:
        return divide_up(args.source_count, STEP_GROUP_SIZE);
    case STEP_PUSH:
        return max(divide_up(state.now.vertices, PUSH_SHARE) +
                       divide_up(state.now.chunks, STEP_GROUP_SIZE / TEAM_SIZE), 1);
    case STEP_ASYNC:
        return prepare_async();
    case STEP_DONE:
        return 0;
    default:
        return divide_up(args.vertex_count, SWEEP_BLOCK);
    }
}

void run()
{
    state = args.state.of;
    if (state.step == STEP_DONE)
        return;
    state.step = choose_step();
    state.next = frontier_size(0, 0, 0, 0);
    state.pull_gave_up = 0;
    if (state.step == STEP_SEED)
        state.now.vertices = args.source_count;
    uint groups = groups_for_step();
    args.state.of = state;
    set_dispatch(VIEW(Words, args.state), 0, groups);
}
