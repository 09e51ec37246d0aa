// Takes in what a level found at the touched vertices, and queues their edges for the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS settle_args
#include "shaders/common/kernel.glsl"
#include "shaders/separate/chunks.glsl"

// By bit and then by word, so that a team's invocations use different banks.
shared uint counts[32 * MAX_SEARCH_WORDS];
shared uint group_chunks;

uint level;

void settle(uint vertex, uint word)
{
    uint cell = vertex * args.words + word, seen = args.seen.at[cell];
    uint bits = seen & ~args.settled.at[cell];
    args.fresh.at[cell] = bits;
    if (bits == 0)
        return;
    args.settled.at[cell] = seen;
    uint place = NONE - 32;
    if (args.visit_capacity != 0)
        place = atomicAdd(args.state.of.visit_count, bitCount(bits));
    for (; bits != 0; bits &= bits - 1, place++) {
        uint bit = findLSB(bits), search = word * 32 + bit;
        atomicAdd(counts[bit * args.words + word], 1);
        if (place < args.visit_capacity)
            args.visits.at[place] = uvec2(vertex, search << args.distance_bits | level);
        if (uvec2(args.distances) != uvec2(0))
            args.distances.at[vertex * args.search_count + search] = level;
    }
}

// Every invocation calls this, with NONE if it has no vertex.
void queue_edges(uint vertex)
{
    uint edge = 0, degree = uint(vertex != NONE);
    if (vertex != NONE) {
        args.touched_bits.at[vertex / 32] = 0;
        if (uvec2(args.offsets) != uvec2(0)) {
            edge = args.offsets.at[vertex];
            degree = args.offsets.at[vertex + 1] - edge;
        }
    }
    uint length = chunk_length(degree), count = divide_up(degree, length);
    uint place = count != 0 ? atomicAdd(group_chunks, count) : 0;
    barrier();
    if (local_index == 0 && group_chunks != 0)
        group_chunks = atomicAdd(args.state.of.chunk_count, group_chunks);
    barrier();
    for (uint i = 0; i < count; i++)
        args.chunks.at[group_chunks + place + i] = uvec2(vertex, edge + i * length);
}

void run()
{
    level = args.state.of.level;
    uint share = args.state.of.settle_share;
    uint first = min(group_index() * share, args.state.of.settle_count);
    uint count = min(args.state.of.settle_count - first, share);
    for (uint i = local_index; i < 32 * args.words; i += GROUP_SIZE)
        counts[i] = 0;
    if (local_index == 0)
        group_chunks = 0;
    barrier();
    for (uint i = local_index / args.words; i < count; i += GROUP_SIZE / args.words)
        settle(args.touched.at[first + i], local_index % args.words);
    queue_edges(local_index < count ? args.touched.at[first + local_index] : NONE);
    for (uint search = local_index; search < args.search_count; search += GROUP_SIZE) {
        uint found = counts[search % 32 * args.words + search / 32];
        if (found != 0) {
            atomicAdd(args.reached.at[search], found);
            args.depths.at[search] = level;
        }
    }
}
