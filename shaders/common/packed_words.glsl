// The foreground of 32 pixels at once, for images of a byte or a bit a pixel. Needs pixels.glsl.

// A bit for each of four bytes whose key is outside the source's range, or that is a true bool.
// A range is one key or starts at 0, so a key is outside it when key ^ low exceeds high - low:
// when adding the rest of the way to 255 carries out of the byte.
uint outside_of_four(uint four_bytes)
{
    uint low = format_is(FORMAT_BOOL) ? 0 : args.source.low[0];
    uint span = format_is(FORMAT_BOOL) ? 0 : args.source.high[0] - low;
    uint apart = four_bytes ^ (format_is(FORMAT_SIGNED) ? low ^ 128 : low) * 0x01010101u;
    uint rest = (255 - span) * 0x01010101u, sum = (apart & 0x7f7f7f7fu) + (rest & 0x7f7f7f7fu);
    uint carries = (apart & rest | (apart | rest) & sum) & 0x80808080u;
    return carries * 0x00204081u >> 28;
}

uint outside_of_sixteen(uvec4 bytes)
{
    return outside_of_four(bytes.x) | outside_of_four(bytes.y) << 4 |
           outside_of_four(bytes.z) << 8 | outside_of_four(bytes.w) << 12;
}

uint unaligned_word(uint byte_index)
{
    Words pixels = args.source.pixels;
    uint first = byte_index / 4;
    return wide_right(uvec2(pixels.at[first], pixels.at[first + 1]), byte_index % 4 * 8).x;
}

// The foreground of pixels that take one of two values.
uint foreground_of_choices(uint choices, uint if_clear, uint if_set)
{
    return (key_is_foreground(key_of(uvec2(if_clear, 0))) ? ~choices : 0) |
           (key_is_foreground(key_of(uvec2(if_set, 0))) ? choices : 0);
}

uint foreground_of_bits(uint first)
{
    Words plane = args.source.pixels;
    uint ones = wide_right(uvec2(plane.at[first / 32], plane.at[first / 32 + 1]), first % 32).x;
    return foreground_of_choices(ones, args.source.bit_values & 255, args.source.bit_values >> 8);
}

uint foreground_of_bytes(uint first, uint count, bool is_aligned)
{
    uint outside = 0;
    if (is_aligned) {
        Quads pixels = VIEW(Quads, args.source.pixels);
        uvec4 left = pixels.at[first / 16], right = pixels.at[first / 16 + uint(count > 16)];
        outside = outside_of_sixteen(left) | outside_of_sixteen(right) << 16;
    } else {
        [[unroll]] for (uint x = 0; x < 32; x += 4)
            if (x < count)
                outside |= outside_of_four(unaligned_word(first + x)) << x;
    }
    if (format_is(FORMAT_BOOL))
        return foreground_of_choices(outside, 0, 1);
    return args.source.inside != 0 ? ~outside : outside;
}

uint foreground_word(uint width, uint row, uint column)
{
    uint first = row * width + column * 32, count = min(width - column * 32, 32);
    uint bits = PIXEL_SIZE == 0 ? foreground_of_bits(first)
                                : foreground_of_bytes(first, count, width % 16 == 0 || row == 0);
    return bits & 0xffffffffu >> (32 - count);
}
