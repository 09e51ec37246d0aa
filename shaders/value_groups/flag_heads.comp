// Flags the sorted members that differ from the one before.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/value_groups/args.h"
#define ARGS group_args
#include "shaders/common/kernel.glsl"
#include "shaders/value_groups/members.glsl"

void run()
{
    uint place = item_index();
    if (place < item_count)
        args.heads.at[place] = uint(place == 0 || identity_of(args.order.at[place]) !=
                                                      identity_of(args.order.at[place - 1]));
}
