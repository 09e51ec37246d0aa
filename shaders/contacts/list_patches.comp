// Counts the patches where components touch, or lists them in any order. A patch is the faces
// across one axis that follow each other down an invocation's column.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/contacts/args.h"
#define ARGS patch_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/group_sum.glsl"
#include "shaders/measure/walk.glsl"

layout(constant_id = 0) const uint AXES = 2;
layout(constant_id = 1) const bool LISTS = false;
layout(constant_id = 2) const bool OVERLAPS = false; // then AXES is 1, and a face is a pixel

shared uint group_start;

// The labels on both sides of the pixel's far face, or zeros if no two components meet there.
uvec2 pair_across(uint axis, uint pixel, uvec3 position)
{
    if (OVERLAPS) {
        uvec2 pair = uvec2(args.others.at[pixel], args.labels.at[pixel]);
        return pair * uint(min(pair.x, pair.y) != 0);
    }
    bool last = position[axis] == extents()[axis] - 1;
    if (last && (args.periodic >> axis & 1) == 0)
        return uvec2(0);
    uint own = args.labels.at[pixel];
    uint other =
        args.labels.at[last ? pixel - position[axis] * strides()[axis] : pixel + strides()[axis]];
    return own != other && min(own, other) != 0 ? uvec2(max(own, other), min(own, other)) : uvec2(0);
}

// Numbers the column's patches from `next`, and returns the number after the last.
uint walk_column(uint next, bool writes)
{
    uvec2 pairs[AXES];
    uint places[AXES], faces[AXES], pixel = walk_start();
    [[unroll]] for (uint axis = 0; axis < AXES; axis++)
        pairs[axis] = uvec2(0);
    [[dont_unroll]] for (uint step = 0; step < WALK_ROWS && pixel < args.walk.count; step++) {
        uvec3 position = position_of(pixel);
        [[unroll]] for (uint axis = 0; axis < AXES; axis++) {
            uvec2 pair = pair_across(axis, pixel, position);
            if (pair.x == 0)
                continue;
            if (pair != pairs[axis]) {
                pairs[axis] = pair;
                places[axis] = next++;
                faces[axis] = 0;
                if (writes)
                    args.pairs.at[places[axis]] = pair;
            }
            if (writes)
                args.faces.at[places[axis]] = ++faces[axis];
        }
        pixel += args.walk.pitch;
    }
    return next;
}

void run()
{
    uint total, before = group_exclusive_sum(walk_column(0, false), total);
    if (local_index == 0 && total != 0)
        group_start = atomicAdd(args.patch_count.at[0], total);
    barrier();
    if (LISTS && total != 0)
        walk_column(group_start + before, true);
}
