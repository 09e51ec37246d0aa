// Settles the pixels that the near search left, by way of their lines' trees.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS line_args
#include "shaders/common/kernel.glsl"
#include "shaders/distance/tree.glsl"

// Marks a cost that has yet to be compared with the nearest change of label.
const uint PENDING = 0x80000000u;

void run()
{
    if (item_index() >= item_count)
        return;
    int place = int(enter_line(args.line_length));
    uint stored = args.new_costs.at[item_index()];
    if (stored < PENDING)
        return;
    candidate best = best_of(0, 2 * args.span, place);
    int steps = place - best.place;
    if (OF_LABEL_CHANGES && steps <= 0)
        steps--; // the other label starts one pixel further on
    float cost = min(cost_at_steps(best.cost, steps), NO_SITE);
    if (OF_LABEL_CHANGES)
        settle(place, min(cost, uintBitsToFloat(stored - PENDING)), 0);
    else if (SITES == TO_OTHER_LABEL)
        args.new_costs.at[item_index()] = floatBitsToUint(cost) + PENDING;
    else
        settle(place, cost, best.place);
}
