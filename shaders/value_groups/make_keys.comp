// Writes what to sort by: first the members' values, and then their images.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/value_groups/args.h"
#define ARGS group_args
#include "shaders/common/kernel.glsl"
#include "shaders/value_groups/members.glsl"

layout(constant_id = 2) const bool OF_ITEMS = false;

void run()
{
    uint place = item_index();
    if (place >= item_count)
        return;
    if (OF_ITEMS) {
        args.keys.at[place] = identity_of(args.order.at[place]).z;
        return;
    }
    args.order.at[place] = place;
    if (PIXEL_SIZE == 8)
        VIEW(Pairs, args.keys).at[place] = identity_of(place).xy;
    else
        args.keys.at[place] = identity_of(place).x;
}
