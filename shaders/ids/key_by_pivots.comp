// Packs the texts that stay, as key_ties does, with keys from how far each agrees with its pivot.
// Of those below the pivot, the one that parts from it sooner is the lower; of those above, the higher.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS tie_args
#include "shaders/common/kernel.glsl"
#include "shaders/ids/text.glsl"

void run()
{
    uint i = item_index();
    if (i >= item_count || args.stays.at[i] == args.stays.at[i + 1])
        return;
    uint slot = args.slots.at[i], group = args.groups.at[i], depth = args.shared_bytes.at[group];
    uvec3 text = TEXT_IN(slot), pivot = TEXT_IN(args.pivots.at[group]);
    uint same = shared_prefix(text, pivot, depth), taken = same - depth;
    uint own = text_word(text, same) & 0xff, other = text_word(pivot, same) & 0xff;
    uint rank = COMPARED_AT_ONCE;
    if (taken < COMPARED_AT_ONCE && same < max(text.z, pivot.z))
        rank = same == text.z || own < other ? taken : 2 * COMPARED_AT_ONCE - taken;
    uint to = args.stays.at[i];
    args.keys.at[to] =
        wide_left(uvec2(group, 0), 2 * SHARED_BITS + 1) | uvec2(rank << SHARED_BITS | taken, 0);
    args.next_slots.at[to] = slot;
    args.next_places.at[to] = args.places.at[i];
}
