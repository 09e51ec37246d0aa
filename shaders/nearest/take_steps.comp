// Takes every step once, in any order, and finds the first level at which that lowered a rank.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS step_args
#include "shaders/common/kernel.glsl"
#include "shaders/nearest/steps.glsl"

void run()
{
    if (item_index() >= item_count || !take_step(item_index()))
        return;
    uint level = level_of(item_index());
    if (level < args.first_changed.at[0])
        atomicMin(args.first_changed.at[0], level);
}
