// Marks the rows whose value is missing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/records/args.h"
#define ARGS absent_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint row = item_index();
    if (row < item_count && (args.absent.at[row / 4] >> row % 4 * 8 & 0xff) != 0)
        args.skipped.at[row] = 1;
}
