// Takes the steps of one level or, in a single workgroup, of many small levels in turn.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS step_args
#include "shaders/common/kernel.glsl"
#include "shaders/nearest/steps.glsl"

void run()
{
    for (uint level = args.first_level; level < args.first_level + args.level_count; level++) {
        uint i = args.starts.at[level] + item_index();
        if (i < args.starts.at[level + 1])
            take_step(args.steps.at[i]);
        memoryBarrierBuffer();
        barrier();
    }
}
