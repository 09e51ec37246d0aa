// The neighbours of a pixel in args.lattice.

uvec3 position_of(uint pixel)
{
    uint row = pixel / args.lattice.width, z = 0;
    if (args.lattice.depth > 1)
        z = row / args.lattice.height;
    return uvec3(pixel - row * args.lattice.width, row - z * args.lattice.height, z);
}

bool is_foreground(uint pixel)
{
    return plane_bit(args.lattice.foreground, pixel);
}

// The neighbour in the first of a set of directions, or NONE if that is outside the image.
uint step_from(uint pixel, uvec3 position, uint directions)
{
    uint direction = findLSB(directions);
    uvec3 offset = uvec3(direction, direction / 3, direction / 9) % 3 - 1;
    uvec3 size = uvec3(args.lattice.width, args.lattice.height, args.lattice.depth);
    return all(lessThan(position + offset, size))
               ? pixel + (offset.z * size.y + offset.y) * size.x + offset.x
               : NONE;
}

// The same, and NONE on the background too.
uint open_step_from(uint pixel, uvec3 position, uint directions)
{
    uint neighbour = step_from(pixel, position, directions);
    return neighbour != NONE && is_foreground(neighbour) ? neighbour : NONE;
}

// This invocation's directions, where each `sharers` of them share a pixel.
uint share_of_directions(uint sharers)
{
    uint own = 0, index = 0;
    for (uint left = args.lattice.directions; left != 0; left &= left - 1, index++)
        own |= index % sharers == local_index % sharers ? left & -left : 0;
    return own;
}
