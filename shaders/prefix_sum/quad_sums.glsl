#include "shaders/common/group_sum.glsl"

// Values quad * 4 onwards, with zeros past `count`.
uvec4 load_quad(Quads values, uint quad, uint count)
{
    if (quad * 4 >= count)
        return uvec4(0);
    return values.at[quad] * uvec4(lessThan(quad * 4 + uvec4(0, 1, 2, 3), uvec4(count)));
}

uvec4 exclusive_sums(uvec4 four, out uint total)
{
    uvec4 within = uvec4(0, four.x, four.x + four.y, four.x + four.y + four.z);
    return within + group_exclusive_sum(within.w + four.w, total);
}
