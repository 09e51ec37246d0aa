// Lists each component's first element.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

void run()
{
    if (item_index() < item_count)
        args.keys.at[item_index()] = first_of(item_index());
}
