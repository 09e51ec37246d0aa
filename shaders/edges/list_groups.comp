// Writes a row for each group of equal keys. Its size starts as 0; its first key takes away the place
// where it begins, and its last adds the place where it ends.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS key_group_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uint group = args.flags.at[i + 1] - 1;
    uvec2 key = args.keys.at[i];
    if (args.flags.at[i] == group) {
        args.sources.at[group] = key.y;
        args.targets.at[group] = key.x;
        atomicAdd(args.sizes.at[group], -i);
    }
    if (i + 1 == item_count || args.keys.at[i + 1] != key)
        atomicAdd(args.sizes.at[group], i + 1);
}
