// A text is a uvec3: the two words of its address, and its size.
#include "shaders/common/wide.glsl"

#define TEXT_IN(slot) uvec3(args.ids.low.at[slot], args.ids.high.at[slot], args.ids.sizes.at[slot])

// Four bytes from `at`, the first lowest, with zeros past the end.
uint text_word(uvec3 text, uint at)
{
    if (at >= text.z)
        return 0;
    uvec2 address = wide_add(text.xy, uvec2(at, 0));
    Words words = Words(uvec2(address.x & ~3u, address.y));
    uint shift = address.x % 4 * 8;
    uint word = words.at[0] >> shift | words.at[1] << 1 << (31 - shift);
    return word & 0xffffffffu >> (32 - 8 * min(text.z - at, 4));
}

uint swap_bytes(uint word)
{
    return word << 24 | (word & 0xff00u) << 8 | word >> 8 & 0xff00u | word >> 24;
}

// Eight bytes from `at`, as a number that orders as they do.
uvec2 text_key(uvec3 text, uint at)
{
    return uvec2(swap_bytes(text_word(text, at + 4)), swap_bytes(text_word(text, at)));
}

// How many bytes two texts are seen to share, given that they share `known`.
uint shared_prefix(uvec3 a, uvec3 b, uint known)
{
    uint end = min(a.z, b.z);
    end = end - known > COMPARED_AT_ONCE ? known + COMPARED_AT_ONCE : end;
    for (uint at = known; at < end; at += 4) {
        uint difference = text_word(a, at) ^ text_word(b, at);
        if (difference != 0)
            return min(at + findLSB(difference) / 8, end);
    }
    return end;
}
