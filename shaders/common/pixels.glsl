// Reads pixels of any type from args.source, and says which are foreground and which join.
#include "shaders/common/wide.glsl"
#include "shaders/common/float_distance.glsl"

layout(constant_id = 0) const uint FORMAT = 1;
const uint PIXEL_SIZE = FORMAT & FORMAT_SIZE;

bool format_is(uint flag)
{
    return (FORMAT & flag) != 0;
}

uvec2 sign_bit()
{
    return wide_left(uvec2(1, 0), max(PIXEL_SIZE, 1) * 8 - 1);
}

// The pixel's own bits. `row` counts through all planes.
uvec2 stored_value(uint width, uint row, uint x)
{
    Words pixels = args.source.pixels;
    uint index = row * width + x;
    if (PIXEL_SIZE == 0)
        return uvec2(args.source.bit_values >> (plane_bit(pixels, index) ? 8 : 0) & 255, 0);
    if (PIXEL_SIZE == 1)
        return uvec2(pixels.at[index / 4] >> (index % 4 * 8) & 255, 0);
    if (PIXEL_SIZE == 2)
        return uvec2(pixels.at[index / 2] >> (index % 2 * 16) & 65535, 0);
    return PIXEL_SIZE == 4 ? uvec2(pixels.at[index], 0) : VIEW(Pairs, pixels).at[index];
}

bool is_nan(uvec2 value)
{
    // Word by word, because Mesa 22.3 miscompiles a choice between constant vectors.
    uvec2 infinity = uvec2(PIXEL_SIZE == 2 ? 0x7c00 : PIXEL_SIZE == 4 ? 0x7f800000 : 0,
                           PIXEL_SIZE == 8 ? DOUBLE_INFINITY : 0);
    return format_is(FORMAT_FLOAT) && wide_less(infinity, value & ~sign_bit());
}

// A float's key is the sign bit plus or minus its magnitude, so both zeros have one key.
uvec2 key_of(uvec2 value)
{
    if (format_is(FORMAT_LUMA)) {
        uvec3 rgb = PIXEL_SIZE == 4 ? uvec3(value.x >> 16, value.x >> 8, value.x) & 255
                                    : uvec3(value.y, value.x >> 16, value.x) & 65535;
        return uvec2(299 * rgb.r + 587 * rgb.g + 114 * rgb.b, 0);
    }
    if (format_is(FORMAT_BOOL))
        return uvec2(min(value.x, 1), 0);
    if (format_is(FORMAT_FLOAT) && (value & sign_bit()) != uvec2(0))
        return wide_subtract(sign_bit(), value ^ sign_bit());
    return format_is(FORMAT_SIGNED | FORMAT_FLOAT) ? value ^ sign_bit() : value;
}

bool key_is_foreground(uvec2 key)
{
    uvec2 low = uvec2(args.source.low[0], args.source.low[1]);
    uvec2 high = uvec2(args.source.high[0], args.source.high[1]);
    bool within = PIXEL_SIZE < 8 ? key.x - low.x <= high.x - low.x
                                 : !wide_less(key, low) && !wide_less(high, key);
    return within == (args.source.inside != 0);
}

// Whether the pixel is foreground.
bool read_pixel(uint width, uint row, uint x, out uvec2 key)
{
    uvec2 value = stored_value(width, row, x);
    key = key_of(value);
    if (format_is(FORMAT_ALPHA) && !plane_bit(args.source.opaque, row * width + x))
        return false;
    return !is_nan(value) && key_is_foreground(key);
}

uvec2 key_distance(uvec2 a, uvec2 b)
{
    return wide_less(a, b) ? wide_subtract(b, a) : wide_subtract(a, b);
}

uvec2 magnitude_as_double(uvec2 float_key)
{
    uvec2 magnitude = key_distance(float_key, sign_bit());
    if (PIXEL_SIZE == 8)
        return magnitude;
    return PIXEL_SIZE == 4 ? widen_float(magnitude.x, 23, 8) : widen_float(magnitude.x, 10, 5);
}

// Whether two foreground pixels join by value.
bool keys_join(uvec2 a, uvec2 b)
{
    if (!format_is(FORMAT_DELTA) || a == b)
        return a == b;
    uvec2 apart = format_is(FORMAT_FLOAT)
                      ? combine_magnitudes(magnitude_as_double(a), magnitude_as_double(b),
                                           wide_less(a, sign_bit()) != wide_less(b, sign_bit()))
                      : key_distance(a, b);
    return !wide_less(uvec2(args.source.delta[0], args.source.delta[1]), apart);
}
