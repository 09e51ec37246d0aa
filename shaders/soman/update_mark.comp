// Makes every edge live.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/soman/args.h"
#define ARGS soman_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() < item_count)
        args.live.at[item_index()] = 1;
}
