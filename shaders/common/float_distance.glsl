// |a - b| in IEEE double precision, in integer arithmetic: devices may lack doubles, and may
// flush small floats to zero. Needs wide.glsl.

const uint DOUBLE_INFINITY = 0x7ff00000u; // its upper word

// The double equal to a non-negative float16 or float32.
uvec2 widen_float(uint bits, uint fraction_bits, uint exponent_bits)
{
    uint all_ones = (1u << exponent_bits) - 1, fraction = bits & ((1u << fraction_bits) - 1);
    uint exponent = bits >> fraction_bits;
    if (bits == 0 || exponent == all_ones)
        return uvec2(0, bits == 0 ? 0 : DOUBLE_INFINITY);
    uint significand = exponent == 0 ? fraction : fraction | 1u << fraction_bits;
    uint top = findMSB(significand);
    uint biased = max(exponent, 1) + 1023 - all_ones / 2 + top - fraction_bits;
    return wide_left(uvec2(significand, 0), 52 - top) + uvec2(0, (biased - 1) << 20);
}

// With its leading bit at 61 unless it is subnormal, which leaves nine bits for rounding.
uvec2 significand_of(uvec2 magnitude)
{
    return wide_left(uvec2(magnitude.x, magnitude.y & 0xfffffu | min(magnitude.y >> 20, 1) << 20), 9);
}

// The sum or difference of two magnitudes, rounded to the nearest, ties to even.
uvec2 combine_magnitudes(uvec2 a, uvec2 b, bool add)
{
    uvec2 large = wide_less(a, b) ? b : a, small = wide_less(a, b) ? a : b;
    if (!add && a == b)
        return uvec2(0);
    if (large.y >= DOUBLE_INFINITY)
        return large;
    uint exponent = max(large.y >> 20, 1), gap = min(exponent - max(small.y >> 20, 1), 63);
    uvec2 aligned = wide_right(significand_of(small), gap);
    aligned.x |= uint(wide_left(aligned, gap) != significand_of(small));
    uvec2 result =
        add ? wide_add(significand_of(large), aligned) : wide_subtract(significand_of(large), aligned);

    uint shift = min(uint(62 - wide_top_bit(result)), exponent); // the leading bit goes to 62
    result = wide_left(result, shift);
    result = wide_right(wide_add(result, uvec2(0x1ff + (result.x >> 10 & 1), 0)), 10);
    result.y += (exponent - shift) << 20;
    return result.y >= DOUBLE_INFINITY ? uvec2(0, DOUBLE_INFINITY) : result;
}
