// Prefix sums over a workgroup. Every invocation must call, and a barrier must part two calls.

shared uint partial_sums[GROUP_SIZE];

#if USE_SUBGROUPS
const uint MOST_SUBGROUPS = GROUP_SIZE / 4 + 1;
// Each subgroup's sum, and whether any of its invocations is out of place.
shared uvec2 subgroup_sums[MOST_SUBGROUPS];

// Every driver that was tried fills the subgroups in the order of local_index. Vulkan does not
// promise that, so each sum checks it.
bool is_in_place()
{
    uint width = GROUP_SIZE / gl_NumSubgroups;
    return gl_SubgroupInvocationID < width &&
           local_index == gl_SubgroupID * width + gl_SubgroupInvocationID;
}
#endif

// The sum of the values of all earlier invocations.
uint group_exclusive_sum(uint value, out uint total)
{
    partial_sums[local_index] = value;
#if USE_SUBGROUPS
    uint before = subgroupExclusiveAdd(value), subgroup_total = subgroupAdd(value);
    bool any_misplaced = subgroupBallot(!is_in_place()) != uvec4(0);
    if (subgroupElect() && gl_SubgroupID < MOST_SUBGROUPS)
        subgroup_sums[gl_SubgroupID] = uvec2(subgroup_total, any_misplaced);
    barrier();
    total = 0;
    uint misplaced = uint(gl_NumSubgroups > MOST_SUBGROUPS);
    for (uint i = 0; i < min(gl_NumSubgroups, MOST_SUBGROUPS); i++) {
        uvec2 sum = subgroup_sums[i];
        before += i < gl_SubgroupID ? sum.x : 0;
        total += sum.x;
        misplaced |= sum.y;
    }
    if (misplaced != 0) {
        before = total = 0;
        [[dont_unroll]] for (uint i = 0; i < GROUP_SIZE; i++) {
            before += i < local_index ? partial_sums[i] : 0;
            total += partial_sums[i];
        }
    }
    return before;
#else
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
