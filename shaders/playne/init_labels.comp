// Points each pixel at an equal one above it, else at an equal one to its left, else at itself.
// An invocation takes four pixels, and pads the last four with background.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"
#include "shaders/playne/equivalence.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = item_index() * 4, x = first % args.width, y = first / args.width;
    uint set = 0, left = 0, up = 0;
    uvec4 labels = uvec4(NONE);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (y < args.height && (i == 0 || x % 32 == 0)) {
            uvec2 at = uvec2(x / 32, y);
            set = foreground(at);
            left = equal_left(at);
            up = equal_up(at);
        }
        uint bit = x % 32;
        if (y < args.height && (set >> bit & 1) != 0)
            labels[i] = first + i - ((up >> bit & 1) != 0 ? args.width : left >> bit & 1);
        if (++x == args.width) {
            x = 0;
            y++;
        }
    }
    VIEW(Quads, args.labels).at[item_index()] = labels;
}
