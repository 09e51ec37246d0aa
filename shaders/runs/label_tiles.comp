// Finds the components within each tile, in shared memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/common/packed_words.glsl"
#include "shaders/runs/tiles.glsl"
#include "shaders/runs/links.glsl"

layout(constant_id = 7) const bool PACKS = false; // makes the foreground plane on the way

// The further rows have too few links to be worth asking for each run.
const uint ADOPTING_ROWS = VOLUME ? 2u : 1u;

shared uint tile_foreground[GROUP_SIZE];
shared uint tile_starts[BY_VALUE ? GROUP_SIZE : 1u];
shared uint parents[GROUP_SIZE * LOCAL_STRIDE];

uint index_at(ivec3 offset)
{
    return local_index + (offset.z * TILE_ROWS + offset.y) * TILE_WORDS + offset.x;
}

uint foreground_at(ivec3 offset)
{
    return is_in_own_tile(offset) ? tile_foreground[index_at(offset)] : 0;
}

uint starts_at(ivec3 offset)
{
    if (BY_VALUE)
        return is_in_own_tile(offset) ? tile_starts[index_at(offset)] : 0;
    return run_starts(0, tile_foreground[index_at(offset)]);
}

bool is_wanted(ivec3 offset)
{
    return is_in_own_tile(offset);
}

// Both ends climb four steps, and the larger takes the other as its parent if that is smaller.
// Unless it was a root, its former parent is then left to be united (Komura, 2015).
void unite_runs(uint own_ordinal, ivec3 offset, uint ordinal)
{
    uint a = local_index * LOCAL_STRIDE + own_ordinal, b = index_at(offset) * LOCAL_STRIDE + ordinal;
    do {
        uvec2 up = uvec2(a, b);
        [[unroll]] for (uint step = 0; step < 4; step++)
            up = uvec2(parents[up.x], parents[up.y]);
        uint high = max(up.x, up.y);
        b = min(up.x, up.y);
        if (high == b)
            break;
        a = atomicMin(parents[high], b);
        if (a == high)
            break;
    } while (a != b);
}

// Every run publishes how far it has come, which shortens the way for those below it. As a
// do-while loop, SwiftShader loses `up` in the invocations that finish first.
uint jump_to_root(uint node)
{
    uint up = parents[node];
    for (uint below = NONE; up != below;) {
        below = parents[up];
        up = parents[below];
        parents[node] = up;
    }
    return up;
}

void load_word(tile own)
{
    own_place = place_in_tile(local_index);
    own_word = word_of(own, own_place);
    own_foreground = 0;
    if (is_in_image(own.corner + own_place)) {
        if (PACKS) {
            own_foreground = foreground_word(args.forest.width, row_of(own, own_place),
                                             own.corner.x + own_place.x);
            args.forest.foreground.at[own_word] = own_foreground;
        } else {
            own_foreground = args.forest.foreground.at[own_word];
        }
    }
    own_starts = run_starts(own_word, own_foreground);
    tile_foreground[local_index] = own_foreground;
    if (BY_VALUE)
        tile_starts[local_index] = own_starts;
}

// Makes each run's first link its parent. That needs no atomics, and leaves few links over.
void adopt_parents(inout links pending[4], inout bool left_pending)
{
    uint node = local_index * LOCAL_STRIDE;
    for (uint starts = own_starts; starts != 0; node++) {
        uint first = starts & -starts, parent = node;
        starts ^= first;
        uint pixels = (starts & -starts) - first;
        [[unroll]] for (uint row = 0; row < ADOPTING_ROWS; row++) {
            if (parent == node && (linked_pixels(pending[row]) & pixels) != 0) {
                ivec3 offset = row_offset(row);
                uint ordinal = ordinal_in_row(offset, take_link(pending[row], pixels).y);
                parent = index_at(offset) * LOCAL_STRIDE + ordinal;
            }
        }
        parents[node] = parent;
    }
    node = local_index * LOCAL_STRIDE;
    if (left_pending && parents[node] == node) {
        parents[node] = index_at(LEFT) * LOCAL_STRIDE + ordinal_at(starts_at(LEFT), 31);
        left_pending = false;
    }
}

void store_roots()
{
    uint roots = 0, run_count = bitCount(own_starts);
    for (uint ordinal = 0; ordinal < run_count; ordinal++) {
        uint node = local_index * LOCAL_STRIDE + ordinal, root = jump_to_root(node);
        roots |= uint(root == node) << ordinal;
        args.forest.parents.at[ordinal * args.forest.word_count + own_word] =
            root == node ? own_word * MAX_RUNS + ordinal : IN_TILE + root;
    }
    args.forest.roots.at[own_word] = roots;
}

void run()
{
    tile own = tile_at(group_index());
    load_word(own);
    barrier();

    links pending[4];
    [[unroll]] for (uint row = 0; row < ROW_COUNT; row++)
        pending[row] = links_to_row(row);
    bool left_pending = own_foreground != 0 && must_link_left();
    adopt_parents(pending, left_pending);
    barrier();

    unite_with_rows(pending);
    if (left_pending)
        unite_with_left();
    barrier();

    if (is_in_image(own.corner + own_place))
        store_roots();
}
