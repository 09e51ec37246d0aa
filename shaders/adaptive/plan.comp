// One invocation takes in what the last step found, and chooses and sizes the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/adaptive/args.h"
#define ARGS plan_args
#include "shaders/common/kernel.glsl"

// A small-world graph is done, or growing fast, before this level, and would only break a sprint.
const uint FIRST_SPRINT_LEVEL = 8, SHORTEST_SPRINT = 4;

search_state state;

uint choose_after_queueing(bool is_steady)
{
    if (state.now.edges > args.pull_above)
        return STEP_SNAPSHOT;
    bool may_sprint = state.level >= max(state.sprint_resumes_at, FIRST_SPRINT_LEVEL) &&
                      state.now.chunks == 0 && state.now.vertices < args.sprint_below;
    return may_sprint && is_steady ? STEP_SPRINT : STEP_PUSH;
}

uint choose_after_broken_sprint()
{
    state.level = state.sprint_broke_at;
    state.sprint_length /= 4;
    // Each break costs a visit to every vertex, so they must get rarer.
    state.sprint_pause = min(state.sprint_pause * 2 + 2, 1u << 20);
    state.sprint_resumes_at = state.level + state.sprint_pause;
    return STEP_GATHER;
}

uint choose_step()
{
    if (state.step == STEP_NONE)
        return STEP_SEED;
    if (state.step == STEP_SNAPSHOT)
        return STEP_PULL;
    if (state.step == STEP_SPRINT && state.sprint_broke_at != NONE)
        return choose_after_broken_sprint();

    uint found_before = state.now.found;
    state.now = state.next;
    state.side ^= 1;
    if (state.step == STEP_PUSH || state.step == STEP_PULL)
        state.level++;
    if (state.step == STEP_SPRINT) {
        state.level = state.sprint_reached;
        state.sprint_length = min(state.sprint_length * 2, args.max_sprint);
    }
    if (state.now.found == 0 || state.level >= args.max_depth ||
        (args.target != NONE && args.distances.at[args.target] <= state.level))
        return STEP_DONE;
    if (state.step == STEP_PULL)
        return state.now.found >= args.push_below ? STEP_PULL : STEP_GATHER;
    if (state.step == STEP_GATHER) // back from pulling, or from a broken sprint
        return STEP_PUSH;
    return choose_after_queueing(state.step == STEP_SPRINT ||
                                 state.now.found <= 2 * found_before + 16);
}

uint prepare_sprint()
{
    uint groups = divide_up(state.now.vertices, args.sprint_share);
    state.sprint_share = args.sprint_share;
    state.sprint_length = clamp(state.sprint_length, SHORTEST_SPRINT,
                                groups > 1 ? args.max_shared_sprint : args.max_sprint);
    state.sprint_end = state.level + min(state.sprint_length, args.max_depth - state.level);
    state.sprint_broke_at = NONE;
    state.sprint_reached = state.level;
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
    case STEP_SPRINT:
        return prepare_sprint();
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
    if (state.step == STEP_SEED)
        state.now.vertices = args.source_count;
    uint groups = groups_for_step();
    args.state.of = state;
    set_dispatch(VIEW(Words, args.state), 0, groups);
}
