// Adds an axis by looking outwards along each line, until no nearer site is possible. That settles
// every pixel within NEAR_STEPS of its site, and leaves the rest to the far search.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS line_args
#include "shaders/common/kernel.glsl"
#include "shaders/distance/lines.glsl"

layout(constant_id = 2) const bool MAY_GIVE_UP = true;

uint first;
float best[NEAR_PIXELS];
uint winners[NEAR_PIXELS], labels[NEAR_PIXELS];

// A place past an end stands for that end, which has been seen already at a lesser distance.
void consider(int offset)
{
    uint place = uint(clamp(int(first) + offset, 0, int(args.line_length) - 1));
    float there = uintBitsToFloat(args.costs.at[pixel_at(place)]);
    uint label = 0;
    if (SITES == TO_OTHER_LABEL)
        label = args.labels.at[pixel_at(place)];
    [[unroll]] for (int i = 0; i < NEAR_PIXELS; i++) {
        float cost = cost_at_steps(label == labels[i] ? there : 0, offset - i);
        if (NAMES_SITES && cost < best[i])
            winners[i] = place;
        best[i] = min(best[i], cost);
    }
}

// Whether a site that many steps from the pixel could still matter.
bool is_open(int i, int steps)
{
    float least = cost_at_steps(0, steps);
    return least < best[i] && least <= args.limit;
}

void run()
{
    if (item_index() >= item_count)
        return;
    first = enter_line(divide_up(args.line_length, NEAR_PIXELS)) * NEAR_PIXELS;
    [[unroll]] for (int i = 0; i < NEAR_PIXELS; i++) {
        best[i] = first + i < args.line_length ? NO_SITE : 0;
        winners[i] = labels[i] = 0;
        if (SITES == TO_OTHER_LABEL)
            labels[i] = args.labels.at[pixel_at(min(first + i, args.line_length - 1))];
    }
    [[unroll]] for (int i = 0; i < NEAR_PIXELS; i++)
        consider(i);

    // Two steps each way in a round, so that four loads overlap.
    const int LAST = int(NEAR_PIXELS) - 1;
    int unseen = max(int(first), int(args.line_length - first) - LAST - 1), steps = 1;
    for (; steps <= min(unseen, int(NEAR_STEPS)); steps += 2) {
        bool open = false;
        [[unroll]] for (int i = 0; i < NEAR_PIXELS; i++)
            open = is_open(i, steps + min(i, LAST - i)) || open;
        if (!open)
            break;
        consider(-steps);
        consider(LAST + steps);
        consider(-steps - 1);
        consider(LAST + steps + 1);
    }

    bool gave_up = false;
    [[unroll]] for (int i = 0; i < NEAR_PIXELS; i++) {
        if (first + i >= args.line_length)
            continue;
        if (MAY_GIVE_UP && steps <= unseen && is_open(i, steps + min(i, LAST - i))) {
            args.new_costs.at[pixel_at(first + i)] = UNSETTLED;
            gave_up = true;
            continue;
        }
        settle(first + i, best[i], winners[i]);
        if (MAY_GIVE_UP && NAMES_SITES && LAST_AXIS)
            args.new_costs.at[pixel_at(first + i)] = 0;
    }
    if (gave_up && args.any_unsettled.at[0] == 0)
        args.any_unsettled.at[0] = 1;
}
