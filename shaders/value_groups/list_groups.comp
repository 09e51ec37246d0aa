// Gives each member its group, and each group its start and what its members share.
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
    if (place >= item_count)
        return;
    uint member = args.order.at[place], group = args.heads.at[place + 1] - 1;
    args.groups.at[member] = group;
    if (place == item_count - 1)
        args.starts.at[group + 1] = item_count;
    if (args.heads.at[place] != group)
        return;
    args.starts.at[group] = place;
    uvec3 identity = identity_of(member);
    [[unroll]] for (uint i = 0; i < GROUP_WORDS; i++)
        args.keys.at[group * GROUP_WORDS + i] = identity[i];
}
