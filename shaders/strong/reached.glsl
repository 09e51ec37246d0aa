uint reached_bits(uint vertex)
{
    return args.reached.at[vertex / VERTICES_PER_WORD] >> vertex % VERTICES_PER_WORD * 2 & WITH_PIVOT;
}

void set_reached(uint vertex, uint bits)
{
    atomicOr(args.reached.at[vertex / VERTICES_PER_WORD], bits << vertex % VERTICES_PER_WORD * 2);
}
