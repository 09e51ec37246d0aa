// Runs many levels of a search with barriers between the phases, or one phase of one level.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/queue/args.h"
#define ARGS queue_args
#include "shaders/common/kernel.glsl"
#include "shaders/queue/grid_barrier.glsl"

layout(constant_id = 0) const uint PHASE = PHASE_ALL;

const uint LOCAL_CAPACITY = 2048;
const uint MOST_PIECES = 16384; // of one hub, past which they grow
// A dispatch of many levels ends once each invocation may have taken this many vertices and hubs'
// edges. A level that alone has more such edges is left to the host.
const uint MOST_WORK = 512;

shared uint local_queue[LOCAL_CAPACITY];
shared uint local_size, local_start;
shared uint level, frontier_size, piece_count; // the workgroup's copy of the state

void read_state()
{
    barrier();
    if (local_index == 0) {
        level = args.state.at[QUEUE_LEVEL];
        frontier_size = args.state.at[QUEUE_FRONTIER_SIZE];
        piece_count = args.state.at[QUEUE_PIECE_COUNT];
        local_size = 0;
    }
    barrier();
}

#define queued(of_level, slot) args.queues.at[(of_level) % 2 * args.vertex_count + (slot)]

void claim(uint vertex)
{
    if (args.visited.at[vertex] != 0 || atomicExchange(args.visited.at[vertex], 1) != 0)
        return;
    uint slot = atomicAdd(local_size, 1);
    if (slot < LOCAL_CAPACITY) {
        local_queue[slot] = vertex;
    } else {
        uint spilled_to = atomicAdd(args.state.at[QUEUE_NEXT_SIZE], 1);
        queued(level + 1, spilled_to) = vertex;
    }
}

void flush_local_queue()
{
    barrier();
    uint size = min(local_size, LOCAL_CAPACITY);
    if (local_index == 0 && size > 0)
        local_start = atomicAdd(args.state.at[QUEUE_NEXT_SIZE], size);
    barrier();
    for (uint i = local_index; i < size; i += GROUP_SIZE)
        queued(level + 1, local_start + i) = local_queue[i];
}

void enqueue_hub(uint first, uint end)
{
    uint length = max(HUB_PIECE, (end - first) / MOST_PIECES + 1);
    uint count = divide_up(end - first, length);
    uint slot = atomicAdd(args.state.at[QUEUE_PIECE_COUNT], count);
    for (uint i = 0; i < count; i++, first += length) {
        args.pieces.at[2 * (slot + i)] = first;
        args.pieces.at[2 * (slot + i) + 1] = first + min(end - first, length);
    }
}

void visit(uint vertex)
{
    args.distances.at[vertex] = level;
    if (vertex == args.target)
        args.state.at[QUEUE_FOUND_TARGET] = 1;
    if (level == args.max_depth)
        return;
    uint first = args.offsets.at[vertex], end = args.offsets.at[vertex + 1];
    if (end - first > HUB_DEGREE)
        enqueue_hub(first, end);
    else
        for (uint edge = first; edge < end; edge++)
            claim(args.neighbours.at[edge]);
}

void expand_frontier(uint group, uint groups)
{
    for (uint i = group * GROUP_SIZE + local_index; i < frontier_size; i += groups * GROUP_SIZE)
        visit(queued(level, i));
    flush_local_queue();
}

void expand_hubs(uint group, uint groups)
{
    for (uint piece = group; piece < piece_count; piece += groups) {
        uint first = args.pieces.at[2 * piece], count = args.pieces.at[2 * piece + 1] - first;
        for (uint i = local_index; i < count; i += GROUP_SIZE)
            claim(args.neighbours.at[first + i]);
    }
    flush_local_queue();
}

void advance(uint group)
{
    if (group != 0 || local_index != 0)
        return;
    bool is_over = args.state.at[QUEUE_FOUND_TARGET] != 0;
    args.state.at[QUEUE_FRONTIER_SIZE] = is_over ? 0 : args.state.at[QUEUE_NEXT_SIZE];
    args.state.at[QUEUE_LEVEL] = level + 1;
    args.state.at[QUEUE_NEXT_SIZE] = 0;
    args.state.at[QUEUE_PIECE_COUNT] = 0;
}

// False if a wait ran out, or the hubs are too many.
bool run_level(inout uint work)
{
    work += divide_up(frontier_size, member_count * GROUP_SIZE);
    expand_frontier(member, member_count);
    if (!grid_barrier(PHASE_HUBS))
        return false;
    read_state();
    uint hub_work = divide_up(piece_count, member_count) * (HUB_PIECE / GROUP_SIZE);
    if (hub_work > MOST_WORK)
        return false;
    work += hub_work;
    if (piece_count > 0) {
        expand_hubs(member, member_count);
        if (!grid_barrier(PHASE_ADVANCE))
            return false;
    }
    advance(member);
    return grid_barrier(PHASE_EXPAND);
}

void run()
{
    if (PHASE == PHASE_ALL && !join_grid())
        return;
    read_state();
    if (PHASE == PHASE_EXPAND)
        expand_frontier(group_index(), group_count);
    else if (PHASE == PHASE_HUBS)
        expand_hubs(group_index(), group_count);
    else if (PHASE == PHASE_ADVANCE)
        advance(group_index());
    else
        for (uint work = 0; work < MOST_WORK;) {
            if (frontier_size < args.least_frontier || frontier_size > args.most_frontier ||
                !run_level(work))
                break;
            read_state();
        }
}
