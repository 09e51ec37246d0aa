// Numbers the runs of a tile, then writes each of its pixels once.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS write_args
#include "shaders/common/kernel.glsl"
#include "shaders/runs/tiles.glsl"
#include "shaders/runs/forest.glsl"
#include "shaders/numbering/rank.glsl"

layout(constant_id = 7) const bool ROWS_ALIGNED = false; // to 16 bytes of labels

shared uvec2 tile_words[GROUP_SIZE]; // the foreground, and where runs start
shared uint labels[GROUP_SIZE * LOCAL_STRIDE]; // of each run; on the way there, its entry

// The tile's roots that were hooked under others. They crowd in its top row, so the whole
// workgroup shares the work of following them.
shared uint hooked[GROUP_SIZE], hooked_count;

void number_hooked_root(tile own, uint local_node)
{
    uint node = word_of(own, place_in_tile(local_node / LOCAL_STRIDE)) * MAX_RUNS +
                local_node % LOCAL_STRIDE;
    uint parent = labels[local_node], root = find_root(parent);
    if (root != parent) // a short cut for the tiles that come later
        PARENT(node) = root;
    labels[local_node] = 1 + rank_of_root(root / MAX_RUNS, root % MAX_RUNS);
}

// Numbers the word's runs that are roots, and queues its hooked ones. Returns a bit for each other.
uint read_entries(tile own, uint word, uint run_count)
{
    uint roots = args.forest.roots.at[word], next_label = 1 + rank_of_root(word, 0);
    uint followers = 0, own_hooked = 0, first = local_index * LOCAL_STRIDE;
    for (uint base = 0; base < run_count; base += 4) {
        uint entries[4];
        [[unroll]] for (uint i = 0; i < 4; i++)
            if (base + i < run_count)
                entries[i] = args.forest.parents.at[(base + i) * args.forest.word_count + word];
        [[unroll]] for (uint i = 0; i < 4; i++) {
            uint bit = 1u << (base + i);
            if (base + i < run_count) {
                labels[first + base + i] = (roots & bit) != 0 ? next_label++ : entries[i];
                followers |= entries[i] >= IN_TILE ? bit : 0;
                own_hooked |= entries[i] < IN_TILE ? bit & ~roots : 0;
            }
        }
    }
    uint place = own_hooked != 0 ? atomicAdd(hooked_count, bitCount(own_hooked)) : 0;
    for (; own_hooked != 0; own_hooked &= own_hooked - 1, place++) {
        if (place < GROUP_SIZE)
            hooked[place] = first + findLSB(own_hooked);
        else
            number_hooked_root(own, first + findLSB(own_hooked));
    }
    return followers;
}

// Neighbouring invocations write neighbouring pixels, of other invocations' words. This loop is
// bound by arithmetic, so it counts bits once for four pixels and keeps its offsets constant.
void write_pixels(tile own)
{
    const uint AT_ONCE = ROWS_ALIGNED ? 4u : 1u, SHARERS = 32 / AT_ONCE;
    uint x = local_index % SHARERS * AT_ONCE, first_owner = local_index / SHARERS;
    uvec3 place = place_in_tile(first_owner);
    uvec3 first = (own.corner + place) * uvec3(32, 1, 1) + uvec3(x, 0, 0);
    uvec3 size = uvec3(args.forest.width, args.forest.height, args.forest.depth);
    uint first_index = row_of(own, place) * size.x + first.x;

    [[unroll]] for (uint turn = 0; turn < SHARERS; turn++) {
        uint owner = first_owner + turn * (GROUP_SIZE / SHARERS);
        uvec2 word = tile_words[owner];
        uint node = owner * LOCAL_STRIDE + ordinal_at(word.y, x);
        word >>= x;
        uvec4 four = uvec4(0);
        [[unroll]] for (uint i = 0; i < AT_ONCE; i++) {
            if (i > 0 && (word.y & 1u << i) != 0)
                node++;
            if ((word.x & 1u << i) != 0)
                four[i] = labels[node];
        }

        uvec3 step = place_in_tile(turn * (GROUP_SIZE / SHARERS)) * uvec3(32, 1, 1);
        uint index = first_index + (step.z * size.y + step.y) * size.x + step.x;
        if (!all(lessThan(first + step, size)))
            continue;
        if (ROWS_ALIGNED)
            VIEW(Quads, args.labels).at[index / 4] = four;
        else
            args.labels.at[index] = four.x;
    }
}

void run()
{
    if (local_index == 0)
        hooked_count = 0;
    barrier();
    tile own = tile_at(group_index());
    uvec3 place = place_in_tile(local_index);
    uint word = word_of(own, place), foreground = 0, starts = 0, followers = 0;
    if (is_in_image(own.corner + place)) {
        foreground = args.forest.foreground.at[word];
        starts = run_starts(word, foreground);
        followers = read_entries(own, word, bitCount(starts));
    }
    tile_words[local_index] = uvec2(foreground, starts);
    barrier();

    if (local_index < hooked_count)
        number_hooked_root(own, hooked[local_index]);
    barrier();

    for (; followers != 0; followers &= followers - 1) {
        uint node = local_index * LOCAL_STRIDE + findLSB(followers);
        labels[node] = labels[labels[node] - IN_TILE];
    }
    barrier();
    write_pixels(own);
}
