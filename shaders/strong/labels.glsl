// An edge's label is a permutation of its index, and stands for its source. So a component with
// many edges is likely to own the greatest label near it, and draws its neighbours in.

uint label_of(uint edge)
{
    uint mixed = (edge + args.seed) * 0x9e3779b1u;
    return (mixed ^ mixed >> 16) * 0x85ebca6bu;
}

uint edge_of(uint label)
{
    uint mixed = label * 0xa5cb9243u;
    return (mixed ^ mixed >> 16) * 0x0e8b2f51u - args.seed;
}
