// Which neighbours are equal, and the chains of labels that record it.

layout(constant_id = 0) const bool BY_VALUE = false;

uvec2 place_of(uint pixel)
{
    return uvec2(pixel % args.width, pixel / args.width);
}

bool is_set(Words plane, uvec2 at)
{
    return (plane.at[at.y * args.row_words + at.x / 32] >> at.x % 32 & 1) != 0;
}

// These two are for foreground pixels.
bool equals_left(uvec2 at)
{
    if (at.x == 0)
        return false;
    return BY_VALUE ? is_set(args.joins_left, at) : is_set(args.foreground, at - uvec2(1, 0));
}

bool equals_up(uvec2 at)
{
    if (at.y == 0)
        return false;
    return BY_VALUE ? is_set(args.joins_up, at) : is_set(args.foreground, at - uvec2(0, 1));
}

uint find_root(uint label)
{
    for (uint next = args.labels.at[label]; next != label; next = args.labels.at[label])
        label = next;
    return label;
}
