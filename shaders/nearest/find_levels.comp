// Finds where each level begins among the sorted steps, and where the last ends. No level from 1 to
// the search's depth is empty.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS step_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uint level = args.levels.at[i];
    if (i == 0 || args.levels.at[i - 1] != level)
        args.starts.at[level] = i;
    if (i + 1 == item_count)
        args.starts.at[level + 1] = item_count;
}
