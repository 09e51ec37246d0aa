// Unites the two chains that meet at each critical pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"
#include "shaders/playne/equivalence.glsl"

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

// Whether the upper-left pixel links the left one to the upper one. Under `delta` equality is not
// transitive, so by value both of its links are tested.
bool is_bridged(uvec2 at)
{
    return equals_up(at - uvec2(1, 0)) && (!BY_VALUE || equals_left(at - uvec2(0, 1)));
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uvec2 at = place_of(pixel);
    // By value, a pixel that joins another is foreground already.
    if ((BY_VALUE || is_set(args.foreground, at)) && equals_left(at) && equals_up(at) &&
        !is_bridged(at))
        reduction(args.labels.at[pixel], args.labels.at[pixel - 1]);
}
