// The column of args.walk that belongs to this invocation.

// Its first pixel, or NONE. The next is `pitch` further on, and may be past the image's end.
uint walk_start()
{
    uint across = divide_up(args.walk.pitch, WALK_COLUMNS);
    uint column = group_index() % across * WALK_COLUMNS + local_index;
    uint first = group_index() / across * WALK_ROWS * args.walk.pitch + column;
    return column < args.walk.pitch ? first : NONE;
}

// x, y and z within the pixel's own image.
uvec3 position_of(uint pixel)
{
    uint row = pixel / args.walk.width;
    return uvec3(pixel % args.walk.width, row % args.walk.height,
                 row / args.walk.height % args.walk.depth);
}

uvec3 extents()
{
    return uvec3(args.walk.width, args.walk.height, args.walk.depth);
}

uvec3 strides()
{
    return uvec3(1, args.walk.width, args.walk.width * args.walk.height);
}
