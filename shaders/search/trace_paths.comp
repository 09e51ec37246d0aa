// Each workgroup follows one search's path back from its target, at each step to the first neighbour
// that is one level nearer. It stops after a set amount of work, and resumes when run again.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS trace_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"

const uint MAX_ROUNDS = 1024;

shared uint best;

// This invocation's neighbour of the vertex, after `done` of them, or NONE.
uint candidate(uint vertex, uint done, out bool are_the_last)
{
    are_the_last = true;
    if (args.lattice.width != 0) {
        uint direction = local_index < 32 ? args.lattice.directions & 1u << local_index : 0;
        return direction != 0 ? step_from(vertex, position_of(vertex), direction) : NONE;
    }
    uint first = args.offsets.at[vertex] + done, left = args.offsets.at[vertex + 1] - first;
    are_the_last = left <= GROUP_SIZE;
    return local_index < left ? args.neighbours.at[first + local_index] : NONE;
}

bool is_at_level(uint vertex, uint search, uint level)
{
    bool is_seen = args.words == 0 ||
                   (args.seen.at[vertex * args.words + search / 32] >> search % 32 & 1) != 0;
    return is_seen && args.distances.at[vertex * args.search_count + search] == level;
}

void run()
{
    uint search = group_index(), start = args.starts.at[search];
    uint steps = args.starts.at[search + 1] - start;
    if (steps == 0)
        return;
    uvec4 cursor = uvec4(args.targets.at[search * args.target_stride], steps - 1, 0, NONE);
    if (args.resume != 0)
        cursor = args.cursors.at[search];
    for (uint round = 0; round < MAX_ROUNDS && cursor.y != 0; round++) {
        if (local_index == 0) {
            best = cursor.w;
            args.paths.at[start + cursor.y] = cursor.x;
        }
        barrier();
        bool are_the_last;
        uint neighbour = candidate(cursor.x, cursor.z, are_the_last);
        if (neighbour != NONE && is_at_level(neighbour, search, cursor.y - 1))
            atomicMin(best, neighbour);
        barrier();
        cursor = are_the_last ? uvec4(best, cursor.y - 1, 0, NONE)
                              : uvec4(cursor.xy, cursor.z + GROUP_SIZE, best);
        barrier();
    }
    if (local_index != 0)
        return;
    args.cursors.at[search] = cursor;
    args.paths.at[start + cursor.y] = cursor.x;
    if (cursor.y != 0)
        args.unfinished.at[0] = 1;
}
