// 64-bit arithmetic on pairs of words, the lower first, since not every device has it.

bool wide_less(uvec2 a, uvec2 b)
{
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

uvec2 wide_add(uvec2 a, uvec2 b)
{
    return uvec2(a.x + b.x, a.y + b.y + uint(a.x + b.x < a.x));
}

uvec2 wide_subtract(uvec2 a, uvec2 b)
{
    return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x));
}

uvec2 wide_left(uvec2 a, uint by) // by < 64
{
    if (by >= 32)
        return uvec2(0, a.x << (by - 32));
    return uvec2(a.x << by, a.y << by | a.x >> 1 >> (31 - by));
}

uvec2 wide_right(uvec2 a, uint by) // by < 64
{
    if (by >= 32)
        return uvec2(a.y >> (by - 32), 0);
    return uvec2(a.x >> by | a.y << 1 << (31 - by), a.y >> by);
}

int wide_top_bit(uvec2 a)
{
    return a.y != 0 ? 32 + findMSB(a.y) : findMSB(a.x);
}
