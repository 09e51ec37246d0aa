// Notes which item has each position.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS invert_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() < item_count)
        args.inverse.at[args.positions.at[item_index()]] = item_index();
}
