// A bit for each of a word's 32 elements that equals `wanted` or, for NONE, its own index.
uint matches_in_word(Quads elements, uint count, uint word, uint wanted)
{
    uint first = word * 32, bits = 0;
    [[unroll]] for (uint i = 0; i < 32; i += 4) {
        uvec4 own = first + i + uvec4(0, 1, 2, 3), found = elements.at[min(own.x, count - 1) / 4];
        uvec4 set = uvec4(equal(found, wanted == NONE ? own : uvec4(wanted))) << uvec4(0, 1, 2, 3);
        bits |= (set.x | set.y | set.z | set.w) << i;
    }
    return bits & 0xffffffffu >> (32 - min(count - first, 32));
}
