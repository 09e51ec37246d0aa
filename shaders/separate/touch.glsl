// True for the one invocation that is to add the unit to the list of those touched.
bool is_first_to_touch(uint unit)
{
    uint bit = 1u << unit % 32;
    return (args.touched_bits.at[unit / 32] & bit) == 0 &&
           (atomicOr(args.touched_bits.at[unit / 32], bit) & bit) == 0;
}

void list_touched(uint unit)
{
    args.touched.at[atomicAdd(args.state.of.touched_count, 1)] = unit;
}
