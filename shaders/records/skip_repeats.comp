// Marks every row but the first of its group.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/records/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint row = item_index();
    if (row < item_count && args.firsts.at[args.groups.at[row]] != row)
        args.skipped.at[row] = 1;
}
