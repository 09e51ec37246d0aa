// The foreground of 32 pixels at once, for images of a byte or a bit a pixel. Needs pixels.glsl.

uint foreground_of_four(uint four_bytes)
{
    uint bits = 0;
    [[unroll]] for (uint i = 0; i < 4; i++)
        bits |= key_is_foreground(key_of(uvec2(four_bytes >> (8 * i) & 255, 0))) ? 1u << i : 0;
    return bits;
}

uint foreground_of_sixteen(uvec4 bytes)
{
    return foreground_of_four(bytes.x) | foreground_of_four(bytes.y) << 4 |
           foreground_of_four(bytes.z) << 8 | foreground_of_four(bytes.w) << 12;
}

uint unaligned_word(uint byte_index)
{
    Words pixels = args.source.pixels;
    uint first = byte_index / 4;
    return wide_right(uvec2(pixels.at[first], pixels.at[first + 1]), byte_index % 4 * 8).x;
}

uint foreground_of_bits(uint width, uint row, uint column)
{
    uint stored = bitfieldReverse(unaligned_word(row * ((width + 7) / 8) + column * 4));
    uint ones = stored >> 24 | stored >> 8 & 0xff00u | stored << 8 & 0xff0000u | stored << 24;
    uint meanings = foreground_of_four(args.source.bit_values);
    return ((meanings & 1) != 0 ? ~ones : 0) | ((meanings & 2) != 0 ? ones : 0);
}

uint foreground_word(uint width, uint row, uint column)
{
    uint first = row * width + column * 32, count = min(width - column * 32, 32), bits = 0;
    if (PIXEL_SIZE == 0) {
        bits = foreground_of_bits(width, row, column);
    } else if (width % 16 == 0) {
        Quads pixels = Quads(args.source.pixels);
        uvec4 left = pixels.at[first / 16], right = pixels.at[first / 16 + 1];
        bits = foreground_of_sixteen(left) | foreground_of_sixteen(right) << 16;
    } else {
        [[unroll]] for (uint x = 0; x < 32; x += 4)
            if (x < count)
                bits |= foreground_of_four(unaligned_word(first + x)) << x;
    }
    return bits & 0xffffffffu >> (32 - count);
}
