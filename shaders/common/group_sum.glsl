// Prefix sums over a workgroup. Every invocation must call, and a barrier must part two calls.

shared uint partial_sums[GROUP_SIZE];

// The sum of the values of all earlier invocations.
uint group_exclusive_sum(uint value, out uint total)
{
#if USE_SUBGROUPS
    uint before = subgroupExclusiveAdd(value), subgroup_total = subgroupAdd(value);
    if (subgroupElect())
        partial_sums[gl_SubgroupID] = subgroup_total;
    barrier();
    total = 0;
    for (uint i = 0; i < gl_NumSubgroups; i++) {
        before += i < gl_SubgroupID ? partial_sums[i] : 0;
        total += partial_sums[i];
    }
    return before;
#else
    partial_sums[local_index] = value;
    for (uint step = 1; step < GROUP_SIZE; step *= 2) {
        barrier();
        uint earlier = local_index >= step ? partial_sums[local_index - step] : 0;
        barrier();
        partial_sums[local_index] += earlier;
    }
    barrier();
    total = partial_sums[GROUP_SIZE - 1];
    return partial_sums[local_index] - value;
#endif
}
