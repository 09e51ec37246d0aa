// Puts a tile in order of its digits, and writes each digit's keys out side by side.
//
// A team of 32 invocations takes a stretch of the tile, 32 keys a round. Members with the same
// digit find each other in a word of bits, which ranks them in the order they came.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sort/args.h"
#define ARGS sort_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/group_sum.glsl"
#include "shaders/sort/digits.glsl"

const uint TEAMS = DIGITS / 32, ROUNDS = SORT_TILE / DIGITS;

// First two words for each team and digit, and then the tile's order.
shared uint scratch[SORT_TILE];
#define PEERS(team, digit) scratch[(team) * DIGITS + (digit)]
#define SEEN(team, digit) scratch[(TEAMS + (team)) * DIGITS + (digit)]
shared uint shifts[DIGITS]; // from a place in the ordered tile to one in the output

// How many keys with this digit the team has met before. Every invocation must call.
uint rank_in_team(uint digit, bool inside)
{
    uint team = local_index / 32, own = 1u << local_index % 32;
    if (inside)
        atomicOr(PEERS(team, digit), own);
    barrier();
    uint peers = PEERS(team, digit), seen = SEEN(team, digit), earlier = peers & (own - 1);
    barrier();
    if (inside && earlier == 0) {
        PEERS(team, digit) = 0;
        SEEN(team, digit) = seen + bitCount(peers);
    }
    barrier();
    return seen + bitCount(earlier);
}

// Turns SEEN into where each team's keys of each digit start in the ordered tile.
void find_starts()
{
    uint digit = local_index, in_tile = 0, ignored;
    for (uint team = 0; team < TEAMS; team++)
        in_tile += SEEN(team, digit);
    uint start = group_exclusive_sum(in_tile, ignored);
    barrier();
    shifts[digit] = group_exclusive_sum(args.totals.at[digit], ignored) +
                    args.counts.at[digit * args.tile_count + group_index()] - start;
    for (uint team = 0; team < TEAMS; team++) {
        uint seen = SEEN(team, digit);
        SEEN(team, digit) = start;
        start += seen;
    }
    barrier();
}

void move(uint from, uint to)
{
    if (args.wide != 0)
        VIEW(Pairs, args.moved_keys).at[to] = VIEW(Pairs, args.keys).at[from];
    else
        args.moved_keys.at[to] = args.keys.at[from];
    if (args.has_values != 0)
        args.moved_values.at[to] = args.values.at[from];
}

void run()
{
    uint size = tile_size(), rounds = divide_up(size, GROUP_SIZE), team = local_index / 32;
    uint first = team * rounds * 32 + local_index % 32;
    uint held[ROUNDS]; // a digit, and above it a rank
    for (uint i = local_index; i < SORT_TILE; i += GROUP_SIZE)
        scratch[i] = 0;
    for (uint i = 0; i < rounds; i++)
        held[i] = digit_at(tile_start() + min(first + 32 * i, size - 1));
    barrier();
    for (uint i = 0; i < rounds; i++)
        held[i] |= rank_in_team(held[i], first + 32 * i < size) << DIGIT_BITS;
    find_starts();
    for (uint i = 0; i < rounds; i++)
        held[i] += SEEN(team, held[i] % DIGITS) << DIGIT_BITS;
    barrier();
    for (uint i = 0; i < rounds; i++)
        if (first + 32 * i < size)
            scratch[held[i] >> DIGIT_BITS] = (first + 32 * i) << DIGIT_BITS | held[i] % DIGITS;
    barrier();
    for (uint i = local_index; i < size; i += GROUP_SIZE)
        move(tile_start() + (scratch[i] >> DIGIT_BITS), i + shifts[scratch[i] % DIGITS]);
}
