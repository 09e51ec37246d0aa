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

// The same for a pixel of a word whose first is at `first`. Within a plane it needs no division
// but one that all the word's pixels share.
uvec3 position_in_word(uint word, uvec3 first, uint bit)
{
    uint width = args.grid.width, x = first.x + bit;
    uint rows = width < 32 ? x * (65536 / width + 1) >> 16 : uint(x >= width);
    if (first.y + rows < args.grid.height)
        return uvec3(x - rows * width, first.y + rows, first.z);
    return position_of(word * 32 + bit);
}
