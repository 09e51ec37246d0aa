// Gives each source its rank or, once every vertex has one, turns that back into its source.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/nearest/args.h"
#define ARGS rank_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool NAMES = false;

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    if (NAMES) {
        if (args.ranks.at[i] != NONE)
            args.ranks.at[i] = args.sources.at[args.ranks.at[i]];
        return;
    }
    uint source = args.sources.at[i];
    if (source != NONE)
        atomicMin(args.ranks.at[source], args.by_pixel != 0 ? source : i);
}
