// Finds the biconnected blocks of the regions' graph. A region stands for the tree's edge to its
// parent, and all the edges on a cycle belong to one block. A block then hangs from the parent of
// its least region, which is the nearest that cuts the others off from the outside.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS region_args
#include "shaders/common/kernel.glsl"
#include "shaders/holes/regions.glsl"

// Climbs from both ends of an edge until the two meet, passing whole blocks in a step. The two sides
// are united only then, so that a block is at all times a connected part of the tree.
void close_cycle(uint one, uint other)
{
    uvec2 at = uvec2(one, other), climbed = uvec2(NONE);
    while (at.x != at.y) {
        if (at.x < at.y) {
            at = at.yx;
            climbed = climbed.yx;
        }
        if (climbed.x != NONE)
            unite(climbed.x, at.x);
        climbed.x = find_root(at.x);
        at.x = region_before(climbed.x);
    }
    if (at.x == at.y && climbed.x != NONE && climbed.y != NONE)
        unite(climbed.x, climbed.y);
}

// Whether the face between two pixels is the first of its kind: the one before it along another axis
// does not lie between the same regions.
bool is_new_face(uint pixel, uint next, uvec3 position, uint axis)
{
    bool is_new = args.regions.at[pixel] != args.regions.at[next];
    [[unroll]] for (uint other = 0; other < 3; other++)
        if (is_new && other != axis && position[other] > 0)
            is_new = args.regions.at[pixel - strides()[other]] != args.regions.at[pixel] ||
                     args.regions.at[next - strides()[other]] != args.regions.at[next];
    return is_new;
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint own = args.regions.at[pixel];
    uvec3 position = position_of(pixel), size = grid_size();
    for (uint axis = 0; axis < 3; axis++) {
        bool last = position[axis] == size[axis] - 1;
        uint next = last ? pixel - position[axis] * strides()[axis] : pixel + strides()[axis];
        bool has_border = (args.bordered >> axis & 1) != 0;
        if (has_border && (last || position[axis] == 0))
            close_cycle(own, OUTSIDE);
        if ((!has_border || !last) && is_new_face(pixel, next, position, axis))
            close_cycle(own, args.regions.at[next]);
    }
}
