// Writes the distinct texts end to end, and their offsets. Invocations share out the bytes, not the
// texts, so that a long one holds nobody up.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS copy_text_args
#include "shaders/common/kernel.glsl"
#include "shaders/ids/text.glsl"

// The last position whose text starts at `byte` or before.
uint position_of(uint byte)
{
    uint low = 0;
    for (uint high = args.count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (args.starts.at[middle] <= byte)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void run()
{
    uint i = item_index(), total = args.starts.at[args.count];
    if (i <= args.count)
        args.offsets.at[i] = uvec2(args.starts.at[i], 0);
    if (i >= divide_up(total, COPIED_AT_ONCE))
        return;
    uvec4 copied = uvec4(0);
    uint first = i * COPIED_AT_ONCE, end = first + min(total - first, COPIED_AT_ONCE);
    uint position = position_of(first);
    for (uint byte = first; byte < end;) {
        uint start = args.starts.at[position], next = args.starts.at[position + 1];
        uint word = text_word(uvec3(args.distinct.at[position], next - start), byte - start);
        copied |= uvec4(equal(uvec4(byte / 4 % 4), uvec4(0, 1, 2, 3))) * (word << byte % 4 * 8);
        byte += min(4 - byte % 4, next - byte);
        position += uint(byte == next);
    }
    args.text.at[i] = copied;
}
