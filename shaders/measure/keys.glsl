// More about the keys of shaders/common/pixels.glsl.

uvec2 key_at(uint pixel)
{
    return key_of(stored_value(0, 0, pixel));
}

// The inverse of key_of(), but for colours.
uvec2 value_of(uvec2 key)
{
    if (format_is(FORMAT_FLOAT) && wide_less(key, sign_bit()))
        return wide_subtract(sign_bit(), key) | sign_bit();
    return format_is(FORMAT_SIGNED | FORMAT_FLOAT) ? key ^ sign_bit() : key;
}

bool has_data(uint pixel)
{
    return !format_is(FORMAT_ALPHA) || plane_bit(args.source.opaque, pixel);
}

// Whether the pixel holds data, and that is no NaN.
bool has_value(uint pixel)
{
    return has_data(pixel) && !is_nan(stored_value(0, 0, pixel));
}

// Whether it is not infinite either: one step beyond an infinity is a NaN.
bool has_finite_value(uint pixel)
{
    return has_value(pixel) && !is_nan(wide_add(stored_value(0, 0, pixel), uvec2(1, 0)));
}
