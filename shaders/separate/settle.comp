// Takes in what a level found at the touched units, and queues their edges for the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS settle_args
#include "shaders/common/kernel.glsl"
#include "shaders/separate/chunks.glsl"

// By bit and then by word, so that a team's invocations use different banks.
shared uint counts[32 * MAX_SEARCH_WORDS];
shared uint group_chunks, first_chunk;

uint level;

void settle(uint cell)
{
    uint vertex = cell >> args.word_bits, word = word_of(cell), seen = args.seen.at[cell];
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
        atomicAdd(counts[(bit << args.word_bits) + word], 1);
        if (place < args.visit_capacity)
            args.visits.at[place] = uvec2(vertex, search << args.distance_bits | level);
        if (uvec2(args.distances) != uvec2(0))
            args.distances.at[vertex * args.search_count + search] = level;
    }
}

// Every invocation calls this, with NONE if it has no unit.
void queue_edges(uint unit)
{
    uint edge = 0, degree = uint(unit != NONE), vertex = unit << team_bits() >> args.word_bits;
    if (unit != NONE) {
        args.touched_bits.at[unit / 32] = 0;
        if (!IMAGE) {
            edge = args.offsets.at[vertex];
            degree = args.offsets.at[vertex + 1] - edge;
        }
    }
    uint length = chunk_length(degree), count = divide_up(degree, length);
    uint place = count != 0 ? atomicAdd(group_chunks, count) : 0;
    barrier();
    if (local_index == 0 && group_chunks != 0) {
        first_chunk = atomicAdd(args.state.of.chunk_count, group_chunks);
        group_chunks = 0;
    }
    barrier();
    for (uint i = 0; i < count; i++)
        args.chunks.at[first_chunk + place + i] = uvec2(unit, edge + i * length);
}

void run()
{
    level = args.state.of.level;
    uint share = args.state.of.settle_share;
    uint first = min(args.state.of.first_touched + group_index() * share, args.state.of.end_touched);
    uint count = min(args.state.of.end_touched - first, share);
    for (uint i = local_index; i < 32u << args.word_bits; i += GROUP_SIZE)
        counts[i] = 0;
    if (local_index == 0)
        group_chunks = 0;
    barrier();
    for (uint i = local_index >> team_bits(); i < count; i += GROUP_SIZE >> team_bits())
        settle(own_cell(args.touched.at[first + i]));
    for (uint i = local_index; i - local_index < count; i += GROUP_SIZE)
        queue_edges(i < count ? args.touched.at[first + i] : NONE);
    for (uint search = local_index; search < args.search_count; search += GROUP_SIZE) {
        uint found = counts[(search % 32 << args.word_bits) + search / 32];
        if (found != 0) {
            atomicAdd(args.reached.at[search], found);
            args.depths.at[search] = level;
        }
    }
}
