// Adds up each component's record from its runs. An invocation walks down a few words of its
// tile, and sums in registers while the label stays the same.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS measure_runs_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/label_runs/planes.glsl"

layout(constant_id = 0) const uint AXES = 0;
#define RECORD_AXIS(axis) args.axes[axis]
#include "shaders/components/tally.glsl"

const uint OWN_ROWS = MEASURE_ROWS * MEASURE_WORDS / GROUP_SIZE;

uint current = 0; // the label that `own` is for
tally own = NO_TALLY;

void add_piece(uint word, uvec3 origin, uint bits)
{
    uint bit = findLSB(bits), size = bitCount(bits);
    own.size += size;
    own.first = min(own.first, word * 32 + bit);
    if (AXES == 0)
        return;
    uvec3 first = position_in_word(word, origin, bit), low, high, carry;
    own.least = min(own.least, first);
    own.greatest = max(own.greatest, first + uvec3(size - 1, 0, 0));
    umulExtended(first, uvec3(size), high, low);
    low.x = uaddCarry(low.x, size * (size - 1) / 2, carry.x);
    high.x += carry.x;
    own.sums = uaddCarry(own.sums, low, carry);
    own.sums_high += high + carry;
}

void add_word(uint word)
{
    uvec3 origin = position_of(word * 32);
    for (pieces rest = pieces_of(word); rest.starts != 0;) {
        uint run, bits = take_piece(rest, run), label = args.labels.at[run];
        if (label == 0)
            continue;
        if (label != current && current != 0) {
            add_to_table(current - 1, own);
            own = NO_TALLY;
        }
        current = label;
        add_piece(word, origin, bits);
    }
}

void run()
{
    open_table();
    uint across = divide_up(args.stride, MEASURE_WORDS);
    uint column = group_index() % across * MEASURE_WORDS + local_index % MEASURE_WORDS;
    uint row = group_index() / across * MEASURE_ROWS + local_index / MEASURE_WORDS * OWN_ROWS;
    for (uint i = 0; i < OWN_ROWS; i++) {
        uint word = (row + i) * args.stride + column;
        if (column < args.stride && word < args.grid.word_count)
            add_word(word);
    }
    if (current != 0)
        add_to_table(current - 1, own);
    close_table();
}
