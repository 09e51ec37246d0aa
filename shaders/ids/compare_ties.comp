// Finds how many bytes each group's texts share: the least over the neighbours that differ.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS tie_args
#include "shaders/common/kernel.glsl"
#include "shaders/ids/text.glsl"

void run()
{
    uint i = item_index();
    if (i == 0 || i >= item_count || args.groups.at[i] != args.groups.at[i - 1])
        return;
    uvec3 a = TEXT_IN(args.slots.at[i - 1]), b = TEXT_IN(args.slots.at[i]);
    uint group = args.groups.at[i], least = args.shared_bytes.at[group];
    // Bytes past the least so far cannot matter.
    uint same = shared_prefix(uvec3(a.xy, min(a.z, least)), b, args.depths.at[i]);
    if (same < max(a.z, b.z) && same < args.shared_bytes.at[group])
        atomicMin(args.shared_bytes.at[group], same);
}
