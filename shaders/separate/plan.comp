// One workgroup sizes the next step and, once a level is settled, ends the searches that are done.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS level_args
#include "shaders/common/kernel.glsl"

const uint MOST_SETTLED_CELLS = 8192; // by a workgroup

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

// How many of the units that wait fit in this submission, to which they are then booked.
uint take_slice(uint waiting)
{
    uint work = args.state.of.submission == args.submission ? args.state.of.work : 0;
    uint count = min(waiting, (args.submission_cells - work) / args.team);
    args.state.of.submission = args.submission;
    args.state.of.work = work + count * args.team;
    return count;
}

bool is_level_settled()
{
    return args.state.of.settling != 0 && args.state.of.end_touched == args.state.of.touched_count;
}

// Returns the number of workgroups, as does the next.
uint plan_settling()
{
    if (args.state.of.settling == 0) {
        if (args.state.of.end_chunk != args.state.of.chunk_count || args.state.of.done != 0)
            return 0;
        args.state.of.settling = 1;
        args.state.of.chunk_count = args.state.of.end_chunk = 0;
    }
    uint first = args.state.of.end_touched, count = take_slice(args.state.of.touched_count - first);
    uint share = clamp(count / args.settling_groups, GROUP_SIZE / args.team,
                       MOST_SETTLED_CELLS / args.team);
    args.state.of.first_touched = first;
    args.state.of.end_touched = first + count;
    args.state.of.settle_share = share;
    return divide_up(count, share);
}

uint plan_expansion()
{
    if (is_level_settled()) {
        args.state.of.done = uint(args.state.of.chunk_count == 0 || unfinished == 0 ||
                                  args.state.of.level == args.max_depth);
        args.state.of.level++;
        args.state.of.settling = args.state.of.touched_count = args.state.of.end_touched = 0;
    }
    if (args.state.of.done != 0 || args.state.of.settling != 0)
        return 0;
    uint first = args.state.of.end_chunk, count = take_slice(args.state.of.chunk_count - first);
    args.state.of.first_chunk = first;
    args.state.of.end_chunk = first + count;
    return divide_up(count * args.team, GROUP_SIZE);
}

void run()
{
    if (local_index == 0)
        unfinished = uint(args.has_targets == 0);
    barrier();
    if (args.after_settling != 0 && args.has_targets != 0 && is_level_settled())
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
