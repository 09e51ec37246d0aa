// Lists the steps with their levels, to be sorted.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS step_args
#include "shaders/common/kernel.glsl"
#include "shaders/nearest/steps.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    args.steps.at[item_index()] = item_index();
    args.levels.at[item_index()] = level_of(item_index());
}
