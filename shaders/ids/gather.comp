// Puts a column's ids in their slots, and notes the range of integers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS gather_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

uvec2 value_at(uint index)
{
    if (args.value_bytes == 8)
        return VIEW(Pairs, args.values).at[index];
    uint byte = index * args.value_bytes, unused = 32 - 8 * args.value_bytes;
    uint top = args.values.at[byte / 4] >> byte % 4 * 8 << unused;
    if (args.is_signed != 0)
        return uvec2(int(top) >> unused, int(top) >> 31);
    return uvec2(top >> unused, 0);
}

void add_to_summary(uvec4 extremes, uint signs)
{
#if USE_SUBGROUPS
    extremes = subgroupMax(extremes);
    signs = subgroupOr(signs);
    if (!subgroupElect())
        return;
#endif
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (extremes[i] > args.summary.at[SUMMARY_NOT_LEAST + i])
            atomicMax(args.summary.at[SUMMARY_NOT_LEAST + i], extremes[i]);
    if ((signs & ~args.summary.at[SUMMARY_SIGNS]) != 0)
        atomicOr(args.summary.at[SUMMARY_SIGNS], signs);
}

void run()
{
    uvec4 extremes = uvec4(0);
    uint first = group_index() * GROUP_SIZE * GATHERED_AT_ONCE;
    uint end = min(first + GROUP_SIZE * GATHERED_AT_ONCE, args.count);
    for (uint index = first + local_index; index < end; index += GROUP_SIZE) {
        uint slot = args.first_slot + index * args.slot_stride;
        uvec2 id = value_at(index);
        extremes = max(extremes, uvec4(~id, id));
        if (args.kind == KIND_TEXT) {
            args.ids.sizes.at[slot] = value_at(index + 1).x - id.x;
            id = wide_add(uvec2(args.text), uvec2(id.x - args.first_offset, 0));
        }
        args.ids.low.at[slot] = args.kind == KIND_POSITION && id.y != 0 ? NONE : id.x;
        if (args.kind != KIND_POSITION)
            args.ids.high.at[slot] = id.y;
    }
    if (args.kind == KIND_INTEGER)
        add_to_summary(extremes,
                       (extremes.w >> 31) * (args.is_signed != 0 ? SIGN_NEGATIVE : SIGN_HUGE));
}
