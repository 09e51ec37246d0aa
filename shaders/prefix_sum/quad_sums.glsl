#include "shaders/common/group_sum.glsl"

// Values quad * 4 onwards, with zeros past `count`.
uvec4 load_quad(Quads values, uint quad, uint count)
{
    if (quad * 4 >= count)
        return uvec4(0);
    return values.at[quad] * uvec4(lessThan(quad * 4 + uvec4(0, 1, 2, 3), uvec4(count)));
}

// Exclusive sums that start from `total`, which then includes all four.
uvec4 sums_within(uvec4 four, inout uint total)
{
    uvec4 sums = total + uvec4(0, four.x, four.x + four.y, four.x + four.y + four.z);
    total = sums.w + four.w;
    return sums;
}

uvec4 exclusive_sums(uvec4 four, out uint total)
{
    uint own_total = 0;
    uvec4 within = sums_within(four, own_total);
    return within + group_exclusive_sum(own_total, total);
}
