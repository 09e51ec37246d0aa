// Extends each link by the one that it leads to.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS jump_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 link = args.links.at[item_index()];
    if (link.x < LINK_ENDS) {
        uvec2 onward = args.links.at[link.x];
        link = uvec2(onward.x, link.y + onward.y);
    }
    args.jumped.at[item_index()] = link;
    if (link.x < LINK_ENDS && args.state.of.last_jump != args.number)
        args.state.of.last_jump = args.number;
}
