// Clears the bit of each place that a search may not enter.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS close_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint place = item_index() < item_count ? args.places.at[item_index()] : NONE;
    if (place != NONE)
        atomicAnd(args.open.at[place / 32], ~(1u << place % 32));
}
