// Replaces each sorted component's key with the group that it competes in.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint component = args.order.at[item_index()];
    if (uvec2(args.groups) != uvec2(0))
        args.keys.at[item_index()] = args.groups.at[component];
    else
        args.keys.at[item_index()] = item_of(component);
}
