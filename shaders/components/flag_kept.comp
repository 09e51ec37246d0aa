// Flags the components that pass min_size and largest. The earliest ties take the places left.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"

bool is_among_largest(uint component)
{
    uint item = item_of(component), cut = args.cuts.at[item * CUT_WORDS + CUT_SIZE];
    uint earlier_ties = args.ties.at[component] - args.ties.at[args.item_starts.at[item]];
    uint larger = args.cuts.at[item * CUT_WORDS + CUT_LARGER];
    return size_of(component) > cut ||
           (size_of(component) == cut && larger + earlier_ties < args.largest);
}

void run()
{
    uint component = item_index();
    if (component < item_count)
        args.kept.at[component] = uint(size_of(component) >= args.min_size &&
                                       (args.largest == 0 || is_among_largest(component)));
}
