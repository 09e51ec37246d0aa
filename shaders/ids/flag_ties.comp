// Flags the texts whose group needs more sorting.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS tie_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i < item_count)
        args.stays.at[i] = uint(args.shared_bytes.at[args.groups.at[i]] != NONE);
}
