// One workgroup sizes the next step and, once a level is settled, ends the searches that are done.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS level_args
#include "shaders/common/kernel.glsl"

const uint SETTLING_GROUPS = 2048; // enough to fill a device, after which each takes more vertices

shared uint unfinished;

void check_target(uint search)
{
    uint word = search / 32, bit = 1u << search % 32;
    if (args.path_steps.at[search] != 0)
        return;
    uint target = args.targets.at[search * args.target_stride];
    if ((args.seen.at[target * args.words + word] & bit) == 0) {
        unfinished = 1;
        return;
    }
    atomicOr(args.state.of.finished[word], bit);
    args.target_distances.at[search] = args.state.of.level;
    args.path_steps.at[search] = args.state.of.level + 1;
}

// Returns the number of workgroups, as does the next.
uint plan_settling()
{
    bool is_expanded = args.state.of.end_chunk == args.state.of.chunk_count;
    args.state.of.settling = uint(is_expanded && args.state.of.done == 0);
    if (args.state.of.settling == 0)
        return 0;
    uint count = args.state.of.touched_count;
    uint share = clamp(count / SETTLING_GROUPS, GROUP_SIZE / args.words, GROUP_SIZE);
    args.state.of.settle_count = count;
    args.state.of.settle_share = share;
    args.state.of.touched_count = args.state.of.chunk_count = args.state.of.end_chunk = 0;
    return divide_up(count, share);
}

uint plan_expansion()
{
    if (args.state.of.settling != 0) {
        args.state.of.done = uint(args.state.of.chunk_count == 0 || unfinished == 0 ||
                                  args.state.of.level == args.max_depth);
        args.state.of.level++;
    }
    if (args.state.of.done != 0)
        return 0;
    uint work = args.state.of.submission == args.submission ? args.state.of.work : 0;
    uint first = args.state.of.end_chunk;
    uint count = min(args.state.of.chunk_count - first, (SUBMISSION_CELLS - work) / args.words);
    args.state.of.submission = args.submission;
    args.state.of.work = work + count * args.words;
    args.state.of.first_chunk = first;
    args.state.of.end_chunk = first + count;
    return divide_up(count * args.words, GROUP_SIZE);
}

void run()
{
    if (local_index == 0)
        unfinished = uint(args.has_targets == 0);
    barrier();
    if (args.after_settling != 0 && args.state.of.settling != 0 && args.has_targets != 0)
        for (uint search = local_index; search < args.search_count; search += GROUP_SIZE)
            check_target(search);
    barrier();
    if (local_index != 0)
        return;
    if (args.after_settling != 0)
        set_dispatch(VIEW(Words, args.state), 0, plan_expansion());
    else
        set_dispatch(VIEW(Words, args.state), 3, plan_settling());
}
