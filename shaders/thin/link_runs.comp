// Unites the runs of each flat word with their neighbours in one direction.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/thin/args.h"
#define ARGS thin_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/label_runs/planes.glsl"
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"

layout(constant_id = 1) const bool BY_VALUE = false;

// The mask and the starts.
uvec2 planes_at(uint word)
{
    if (word >= item_count)
        return uvec2(0);
    return uvec2(args.runs.mask.at[word], args.runs.starts.roots.at[word]);
}

// The same for the 32 pixels from any one, which may lie before the first.
uvec2 window_at(uint pixel)
{
    uint word = uint(int(pixel) >> 5), bit = pixel % 32;
    return planes_at(word) >> bit | planes_at(word + 1) << 1 << (31 - bit);
}

uint continuing(uvec2 planes)
{
    return planes.x & ~planes.y;
}

// The pixels whose link no other link implies.
uint needed_links(uint word, int dx)
{
    uint first = word * 32, other_first = first + args.direction.distance;
    uvec2 own = planes_at(word), other = window_at(other_first);
    uint both = own.x & other.x;
    if (format_is(FORMAT_DELTA)) // a run's pixels may differ, so none speaks for another
        return both;
    if (dx == 0)
        return both & (own.y | other.y);
    if (dx < 0)
        return both & own.y & ~continuing(window_at(other_first + 1));
    return both & other.y & ~continuing(window_at(first + 1));
}

bool values_join(uint pixel, uint other)
{
    return keys_join(key_of(stored_value(0, 0, pixel)), key_of(stored_value(0, 0, other)));
}

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uvec3 steps = uvec3(args.direction.steps) >> uvec3(0, 3, 6);
    ivec3 step = ivec3(steps & 3) - 1;
    bvec3 wraps = bvec3(steps & 4);
    uvec3 first = position_of(word * 32);
    for (uint links = needed_links(word, step.x); links != 0; links &= links - 1) {
        uint bit = findLSB(links), pixel = word * 32 + bit, other = pixel + args.direction.distance;
        bvec3 leaves = greaterThanEqual(position_in_word(word, first, bit) + step, grid_size());
        if (leaves == wraps && (!BY_VALUE || values_join(pixel, other)))
            unite(run_at(pixel), run_at(other));
    }
}
