uvec2 key_of_edge(uvec2 ends, uint directed)
{
    return directed != 0 ? ends : uvec2(min(ends.x, ends.y), max(ends.x, ends.y));
}
