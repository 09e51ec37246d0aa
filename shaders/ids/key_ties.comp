// Packs the texts that stay. Each gets a key: its group, the bytes after those that the group
// shares, and how many of them are real, so that a text comes before any that it begins.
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
    uvec3 text = TEXT_IN(slot);
    uvec2 bytes = wide_right(text_key(text, depth), 64 - 8 * args.key_bytes);
    uint to = args.stays.at[i];
    args.keys.at[to] = wide_left(uvec2(group, 0), 8 * args.key_bytes + TAKEN_BITS) |
                       wide_left(bytes, TAKEN_BITS) | uvec2(min(text.z - depth, args.key_bytes), 0);
    args.next_slots.at[to] = slot;
    args.next_places.at[to] = args.places.at[i];
}
