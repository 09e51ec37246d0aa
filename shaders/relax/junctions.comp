// Each workgroup expands its share of the queued junctions, and then for some rounds those whose
// distance it lowered. What is left over goes to the other queue.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/relax/corridors.glsl"
#include "shaders/relax/queue.glsl"

const uint SHARERS = 4, LOCAL_CAPACITY = 512;

// Pixels with their distances. Round r reads half r % 2 and count r % 3, and fills the next of each.
shared uvec2 local_junctions[2 * LOCAL_CAPACITY];
shared uint local_counts[3];

// The next junction by way of a neighbour, and how many steps it is away.
uvec2 junction_past(uint neighbour, uint from)
{
    uint slot = slot_of(neighbour);
    if (slot == NONE)
        return uvec2(neighbour, 1);
    uvec4 both = VIEW(Quads, args.links).at[slot];
    uvec2 onward = both.xy == uvec2(LINK_ENDS | from, 1) ? both.zw : both.xy;
    return uvec2(onward.x - LINK_ENDS, onward.y + 1);
}

void run()
{
    uint side = args.state.of.side, share = args.state.of.share, limit = args.state.of.limit;
    uint first = min(group_index() * share, args.state.of.count), rounds = args.state.of.rounds;
    uint count = min(args.state.of.count - first, share), round = 0;
    uint directions = share_of_directions(SHARERS);
    if (local_index < 3)
        local_counts[local_index] = 0;
    if (local_index < count) {
        uint pixel = dequeue(side, first + local_index);
        local_junctions[local_index] = uvec2(pixel, args.distances.at[pixel]);
    }
    barrier();
    for (; round < rounds && count != 0 && count <= GROUP_SIZE; round++) {
        if (local_index == 0)
            local_counts[(round + 2) % 3] = 0;
        for (uint i = local_index / SHARERS; i < count; i += GROUP_SIZE / SHARERS) {
            uvec2 own = local_junctions[round % 2 * LOCAL_CAPACITY + i];
            uvec3 position = position_of(own.x);
            for (uint left = directions; left != 0; left &= left - 1) {
                uint neighbour = open_step_from(own.x, position, left);
                if (neighbour == NONE)
                    continue;
                uvec2 next = junction_past(neighbour, own.x) + uvec2(0, own.y);
                if (next.y > limit || atomicMin(args.distances.at[next.x], next.y) <= next.y)
                    continue;
                uint place = atomicAdd(local_counts[(round + 1) % 3], 1);
                if (place < LOCAL_CAPACITY)
                    local_junctions[(round + 1) % 2 * LOCAL_CAPACITY + place] = next;
                else
                    enqueue(side ^ 1, next.x);
            }
        }
        barrier();
        count = min(local_counts[(round + 1) % 3], LOCAL_CAPACITY);
    }
    for (uint i = local_index; i < count; i += GROUP_SIZE)
        enqueue(side ^ 1, local_junctions[round % 2 * LOCAL_CAPACITY + i].x);
}
