// Makes each arc's link four times as long, as far as the last arc of its tour, which links to itself.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS jump_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 link = args.links.at[item_index()];
    uint steps = link.y;
    [[unroll]] for (uint hop = 1; hop < 4; hop++) {
        if (link.y != 0) {
            link = args.links.at[link.x];
            steps += link.y;
        }
    }
    args.jumped.at[item_index()] = uvec2(link.x, steps);
    if (link.y != 0 && args.unfinished.at[0] == 0)
        args.unfinished.at[0] = 1;
}
