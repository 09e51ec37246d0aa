// Flags the components whose size is exactly the cut.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

void run()
{
    uint component = item_index();
    if (component < item_count)
        args.ties.at[component] =
            uint(size_of(component) == args.cuts.at[item_of(component) * CUT_WORDS + CUT_SIZE]);
}
