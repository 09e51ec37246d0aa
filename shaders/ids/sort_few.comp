// One workgroup orders a few ids and sums their flags, so that a small graph needs no round trip.
// The network is the bitonic one in which every comparator ascends, and so needs no padding.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS order_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/group_sum.glsl"
#include "shaders/ids/signs.glsl"
#include "shaders/ids/text.glsl"

shared uvec2 keys[FEW_IDS]; // an integer, or the start of a text
shared uint slots[FEW_IDS];

bool is_less(uint i, uint j)
{
    if (keys[i] != keys[j] || args.is_text == 0)
        return wide_less(keys[i], keys[j]);
    uvec3 a = TEXT_IN(slots[i]), b = TEXT_IN(slots[j]);
    uint shorter = min(a.z, b.z), same = shared_prefix(a, b, min(shorter, 8));
    if (same == shorter)
        return a.z < b.z;
    return (text_word(a, same) & 0xff) < (text_word(b, same) & 0xff);
}

void load_keys()
{
    for (uint i = local_index; i < args.count; i += GROUP_SIZE) {
        slots[i] = i;
        if (args.is_text != 0)
            keys[i] = text_key(TEXT_IN(i), 0);
        else
            keys[i] = uvec2(args.ids.low.at[i], args.ids.high.at[i] ^ sign_flip());
    }
}

// Compares each element that lacks the bit `apart` with the one whose index differs by `mask`.
void exchange(uint apart, uint mask)
{
    for (uint pair = local_index; pair < 1u << findMSB(args.count - 1); pair += GROUP_SIZE) {
        uint i = pair + (pair & ~(apart - 1)), j = i ^ mask;
        if (j < args.count && is_less(j, i)) {
            uvec2 key = keys[i];
            uint slot = slots[i];
            keys[i] = keys[j];
            slots[i] = slots[j];
            keys[j] = key;
            slots[j] = slot;
        }
    }
}

void run()
{
    load_keys();
    barrier();
    for (uint sorted = 1; sorted < args.count; sorted *= 2) {
        for (uint apart = sorted; apart > 0; apart /= 2) {
            exchange(apart, apart == sorted ? 2 * apart - 1 : apart);
            barrier();
        }
    }

    uint share = divide_up(args.count, GROUP_SIZE), flags = 0, total;
    uint first = local_index * share, end = min(first + share, args.count);
    for (uint i = first; i < end; i++)
        flags |= uint(i == 0 || is_less(i - 1, i)) << (i - first);
    uint sum = group_exclusive_sum(bitCount(flags), total);
    for (uint i = first; i < end; i++) {
        args.order.at[i] = slots[i];
        args.sums.at[i] = sum;
        sum += flags >> (i - first) & 1;
    }
    if (local_index == 0)
        args.sums.at[args.count] = total;
}
