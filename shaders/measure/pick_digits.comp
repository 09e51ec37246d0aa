// Adds a digit to each component's two middle keys, and clears the counts for the next round.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS median_args
#include "shaders/common/kernel.glsl"

#define STATE(word) args.medians.at[item_index() * MEDIAN_WORDS + (word)]
#define COUNT(side, digit) args.tallies.at[(2 * item_index() + (side)) * MEDIAN_DIGITS + (digit)]

void run()
{
    if (item_index() >= item_count)
        return;
    if (args.is_first_round != 0) {
        uint count = 0;
        for (uint digit = 0; digit < MEDIAN_DIGITS; digit++)
            count += COUNT(0, digit);
        STATE(MEDIAN_COUNT) = count;
        STATE(MEDIAN_RANKS) = (max(count, 1) - 1) / 2;
        STATE(MEDIAN_RANKS + 1) = count / 2;
    }
    bool apart = STATE(MEDIAN_KEYS) != STATE(MEDIAN_KEYS + 2) ||
                 STATE(MEDIAN_KEYS + 1) != STATE(MEDIAN_KEYS + 3);
    for (uint side = 0; side < 2; side++) {
        uint rank = STATE(MEDIAN_RANKS + side), counted = apart ? side : 0, digit = 0;
        for (; digit < MEDIAN_DIGITS - 1 && rank >= COUNT(counted, digit); digit++)
            rank -= COUNT(counted, digit);
        STATE(MEDIAN_RANKS + side) = rank;
        STATE(MEDIAN_KEYS + 2 * side + args.shift / 32) |= digit << args.shift % 32;
    }
    for (uint digit = 0; digit < 2 * MEDIAN_DIGITS; digit++)
        COUNT(0, digit) = 0;
}
