// Takes every step once, in any order, and says whether any lowered a rank.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS step_args
#include "shaders/common/kernel.glsl"
#include "shaders/nearest/steps.glsl"

void run()
{
    if (item_index() < item_count && take_step(item_index()))
        args.changed.at[0] = 1;
}
