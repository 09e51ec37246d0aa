// Turns pixels of any type into bit planes: the foreground and, by value, who joins whom.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/image/args.h"
#define ARGS pack_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/common/neighbours.glsl"

const uint WORDS = GROUP_SIZE / PACK_SHARERS;
const uint OUTPUT_PLANES = BY_VALUE ? PLANE_COUNT + 1 : 1u; // the foreground first
shared uint planes[OUTPUT_PLANES * WORDS];

// Eight pixels and one on either side: keys[i] is at x + i - 1, and so is bit i of `foreground`.
struct strip {
    uvec2 keys[10];
    uint foreground;
};

strip read_strip(uint row, uint x, bool with_left, bool with_right)
{
    strip pixels;
    pixels.foreground = 0;
    [[unroll]] for (uint i = 0; i < 10; i++) {
        pixels.keys[i] = uvec2(0);
        if ((i > 0 || with_left) && (i < 9 || with_right)) {
            // Clamping rather than branching lets all ten loads start together.
            uint at = x + i - 1;
            bool set = read_pixel(args.width, row, min(at, args.width - 1), pixels.keys[i]);
            pixels.foreground |= set && at < args.width ? 1u << i : 0;
        }
    }
    return pixels;
}

uint joins_between(strip own, strip other, int dx)
{
    uint bits = 0;
    [[unroll]] for (int i = 0; i < 8; i++)
        bits |= keys_join(own.keys[i + 1], other.keys[i + 1 + dx]) ? 1u << i : 0;
    return bits & own.foreground >> 1 & other.foreground >> (1 + dx);
}

void put_byte(uint plane, uint bits)
{
    atomicOr(planes[plane * WORDS + local_index / PACK_SHARERS],
             bits << (local_index % PACK_SHARERS * 8));
}

void pack_strip(uint row, uint x)
{
    strip own = read_strip(row, x, BY_VALUE, false);
    put_byte(0, own.foreground >> 1 & 255);
    if (!BY_VALUE)
        return;
    put_byte(1 + LEFT_PLANE, joins_between(own, own, -1));
    uint y = row % args.height, z = VOLUME ? row / args.height % args.depth : 0;
    [[dont_unroll]] for (uint r = 0; r < ROW_COUNT; r++) {
        ivec3 offset = row_offset(r);
        if (y + offset.y >= args.height || z + offset.z >= args.depth)
            continue;
        bool diagonals = DIAGONAL_ROW_COUNT > 0;
        strip other = read_strip(row + offset.y + offset.z * args.height, x, diagonals, diagonals);
        put_byte(1 + join_plane(r, 0), joins_between(own, other, 0));
        if (r < DIAGONAL_ROW_COUNT) {
            put_byte(1 + join_plane(r, -1), joins_between(own, other, -1));
            put_byte(1 + join_plane(r, 1), joins_between(own, other, 1));
        }
    }
}

void run()
{
    for (uint i = local_index; i < OUTPUT_PLANES * WORDS; i += GROUP_SIZE)
        planes[i] = 0;
    barrier();
    uint first_word = group_index() * WORDS, word = first_word + local_index / PACK_SHARERS;
    uint x = word % args.row_words * 32 + local_index % PACK_SHARERS * 8;
    if (word < args.word_count && x < args.width)
        pack_strip(word / args.row_words, x);
    barrier();
    for (uint i = local_index; i < OUTPUT_PLANES * WORDS; i += GROUP_SIZE) {
        word = first_word + i % WORDS;
        if (word < args.word_count && i < WORDS)
            args.foreground.at[word] = planes[i];
        else if (word < args.word_count)
            args.joins.at[(i / WORDS - 1) * args.word_count + word] = planes[i];
    }
}
