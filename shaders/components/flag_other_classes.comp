// Flags the components whose value is not listed.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS class_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/classes.glsl"

void run()
{
    uint component = item_index();
    if (component < item_count)
        args.flags.at[component] =
            uint(!is_listed(~args.records.at[component * SHORT_RECORD + RECORD_NOT_FIRST]));
}
