// Counts, up to `largest`, the components that would reach the cut if it had one more bit set.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    LiveWords cuts = VIEW(LiveWords, args.cuts);
    uint cut = item_of(item_index()) * CUT_WORDS;
    if (size_of(item_index()) >= (args.cuts.at[cut + CUT_SIZE] | args.bit) &&
        cuts.at[cut + CUT_VOTES] < args.largest)
        atomicAdd(cuts.at[cut + CUT_VOTES], 1);
}
