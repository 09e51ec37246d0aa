// Coordinates in args.grid.

uvec3 grid_size()
{
    return uvec3(args.grid.width, args.grid.height, args.grid.depth);
}

uvec3 position_of(uint pixel)
{
    uint row = pixel / args.grid.width, plane = row / args.grid.height;
    return uvec3(pixel - row * args.grid.width, row - plane * args.grid.height,
                 plane % args.grid.depth);
}

// The same for a pixel of a word whose first is at `first`. Most need no division.
uvec3 position_in_word(uint word, uvec3 first, uint bit)
{
    if (first.x + bit < args.grid.width)
        return first + uvec3(bit, 0, 0);
    return position_of(word * 32 + bit);
}
