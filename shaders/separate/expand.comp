// Each team passes a unit's fresh bits along one chunk of its vertex's edges.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS expand_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"
#include "shaders/separate/chunks.glsl"
#include "shaders/separate/touch.glsl"

const uint LOCAL_CAPACITY = 1024;
shared uint local_touched[LOCAL_CAPACITY], local_count, local_start;

uint word, bits;

uint cell_of(uint vertex)
{
    return (vertex << args.word_bits) + word;
}

void pass_on(uint neighbour, uint seen)
{
    if ((bits & ~seen) == 0)
        return;
    atomicOr(args.seen.at[cell_of(neighbour)], bits);
    uint unit = cell_of(neighbour) >> team_bits();
    if (!is_first_to_touch(unit))
        return;
    uint place = atomicAdd(local_count, 1);
    if (place < LOCAL_CAPACITY)
        local_touched[place] = unit;
    else
        list_touched(unit);
}

void expand_pixel(uint pixel)
{
    uvec3 position = position_of(pixel);
    for (uint left = args.lattice.directions; left != 0; left &= left - 1) {
        uint neighbour = open_step_from(pixel, position, left);
        if (neighbour != NONE)
            pass_on(neighbour, args.seen.at[cell_of(neighbour)]);
    }
}

void expand_edges(uint vertex, uint first)
{
    uint row_end = args.offsets.at[vertex + 1];
    uint count = min(chunk_length(row_end - args.offsets.at[vertex]), row_end - first);
    for (uint done = 0; done < count; done += 4) { // four at a time, so that their loads overlap
        uvec4 neighbours, seen;
        [[unroll]] for (uint i = 0; i < 4; i++)
            neighbours[i] = args.neighbours.at[first + min(done + i, count - 1)];
        [[unroll]] for (uint i = 0; i < 4; i++)
            seen[i] = done + i < count ? args.seen.at[cell_of(neighbours[i])] : NONE;
        [[unroll]] for (uint i = 0; i < 4; i++)
            pass_on(neighbours[i], seen[i]);
    }
}

void run()
{
    if (local_index == 0)
        local_count = 0;
    barrier();
    uint index = args.state.of.first_chunk + (item_index() >> team_bits());
    if (index < args.state.of.end_chunk) {
        uvec2 chunk = args.chunks.at[index];
        uint cell = own_cell(chunk.x), vertex = cell >> args.word_bits;
        word = word_of(cell);
        bits = args.fresh.at[cell] & ~args.state.of.finished[word];
        if (IMAGE && bits != 0)
            expand_pixel(vertex);
        else if (!IMAGE && bits != 0)
            expand_edges(vertex, chunk.y);
    }
    barrier();
    uint count = min(local_count, LOCAL_CAPACITY);
    if (local_index == 0 && count != 0)
        local_start = atomicAdd(args.state.of.touched_count, count);
    barrier();
    for (uint i = local_index; i < count; i += GROUP_SIZE)
        args.touched.at[local_start + i] = local_touched[i];
}
