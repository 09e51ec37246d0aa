// The neighbours of a pixel in args.lattice.

// They are numbered in raster order over the 3 x 3 x 3 block around it; an image has only the
// middle plane.
uint first_direction()
{
    return args.lattice.depth > 1 ? 0 : 9;
}

uint end_of_directions()
{
    return args.lattice.depth > 1 ? 27 : 18;
}

uvec3 position_of(uint pixel)
{
    uint row = pixel / args.lattice.width;
    return uvec3(pixel % args.lattice.width, row % args.lattice.height, row / args.lattice.height);
}

// False if there is no neighbour that way.
bool step_from(uvec3 position, uint direction, out uint row, out uint x)
{
    ivec3 offset = ivec3(uvec3(direction, direction / 3, direction / 9) % 3) - 1, far = abs(offset);
    uvec3 other = position + offset;
    row = other.z * args.lattice.height + other.y;
    x = other.x;
    return uint(far.x + far.y + far.z - 1) < args.lattice.reach &&
           all(lessThan(other, uvec3(args.lattice.width, args.lattice.height, args.lattice.depth)));
}
