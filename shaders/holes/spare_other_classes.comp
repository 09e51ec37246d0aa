// Keeps the holes open whose rim's value is not listed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS class_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/classes.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint state = args.flags.at[item_index()];
    if (state != 0 && state <= LAST_DONOR && !is_listed(LAST_DONOR - state))
        args.flags.at[item_index()] = STAYS_OPEN;
}
