// Unites the two chains that meet at each critical pixel. An invocation takes eight pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"
#include "shaders/playne/equivalence.glsl"

uint find_root(uint label)
{
    for (uint next = args.labels.at[label]; next != label; next = args.labels.at[label])
        label = next;
    return label;
}

void reduction(uint first, uint second)
{
    first = find_root(first);
    second = find_root(second);
    while (first != second) {
        uint larger = max(first, second), smaller = min(first, second);
        uint found = atomicMin(args.labels.at[larger], smaller);
        first = found == larger ? smaller : found;
        second = smaller;
    }
}

// Those that equal their left and upper neighbours, where the upper-left one does not link the
// two. Under `delta` equality is not transitive, so both of its links are tested.
uint critical_pixels(uvec2 at)
{
    uint up = equal_up(at), carried = at.x > 0 ? equal_up(at - uvec2(1, 0)) >> 31 : 0;
    uint bridged = (up << 1 | carried) & equal_left(at - uvec2(0, 1));
    return equal_left(at) & up & ~bridged;
}

void run()
{
    uint word = item_index() / 4;
    uvec2 at = uvec2(word % args.row_words, word / args.row_words);
    if (item_index() >= item_count || at.y == 0)
        return;
    uint own_byte = 0xffu << item_index() % 4 * 8;
    for (uint bits = critical_pixels(at) & own_byte; bits != 0; bits &= bits - 1) {
        uint pixel = at.y * args.width + at.x * 32 + findLSB(bits);
        reduction(args.labels.at[pixel], args.labels.at[pixel - 1]);
    }
}
