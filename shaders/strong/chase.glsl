// Takes a label that has just reached a vertex further, depth first, along the edges or against
// them. Whatever its budget or its stack has no room for is left to later passes.
void chase(uint vertex, uint label, bool along)
{
    const uint DEPTH = 8;
    uint stack[DEPTH], top = 0, held = 0, entry = 0, end = 0;
    for (uint step = 0; step < CHASED_AT_ONCE; step++) {
        if (entry == end) {
            if (step > 0) {
                if (held == 0)
                    return;
                held--;
                vertex = stack[--top % DEPTH];
            }
            entry = along ? args.out_offsets.at[vertex] : args.in_offsets.at[vertex];
            end = along ? args.out_offsets.at[vertex + 1] : args.in_offsets.at[vertex + 1];
            if (entry == end)
                continue;
        }
        uint next = along ? args.out_neighbours.at[entry] : args.in_neighbours.at[entry];
        entry++;
        if (atomicMax(VIEW(Words, args.marks).at[2 * next + uint(!along)], label) < label) {
            stack[top++ % DEPTH] = next;
            held = min(held + 1, DEPTH);
        }
    }
}
