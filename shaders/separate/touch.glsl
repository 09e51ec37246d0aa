// True for the one invocation that is to add the vertex to the list of those touched.
bool is_first_to_touch(uint vertex)
{
    uint bit = 1u << vertex % 32;
    return (args.touched_bits.at[vertex / 32] & bit) == 0 &&
           (atomicOr(args.touched_bits.at[vertex / 32], bit) & bit) == 0;
}

void list_touched(uint vertex)
{
    args.touched.at[atomicAdd(args.state.of.touched_count, 1)] = vertex;
}
