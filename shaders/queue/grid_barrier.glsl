// A barrier across workgroups that cannot hang. Vulkan does not promise that workgroups run at
// the same time, so only those that are seen running take part (Sorensen et al., "Portable
// Inter-Workgroup Barrier Synchronisation for GPUs", 2016), and every wait has a bound.

// The poll's low bits count tickets. Closing it copies that count into the high bits.
const uint POLL_SHIFT = 16, POLL_PATIENCE = 64;
const uint PATIENCE = 65536; // how often a waiting workgroup looks before it gives up

shared uint member, member_count; // this workgroup's number among those that take part
shared bool has_passed;
uint barriers_reached = 0;

// Returns the number of members. Each retry means another ticket, so there are few.
uint close_poll(uint poll)
{
    for (uint looks = 0; poll < group_count && looks < POLL_PATIENCE; looks++)
        poll = atomicOr(args.state.at[QUEUE_POLL], 0);
    while (poll >> POLL_SHIFT == 0) {
        uint closed = poll | poll << POLL_SHIFT;
        uint found = atomicCompSwap(args.state.at[QUEUE_POLL], poll, closed);
        poll = found == poll ? closed : found;
    }
    return poll >> POLL_SHIFT;
}

// False for a workgroup that started too late to take part.
bool join_grid()
{
    if (local_index == 0) {
        member = atomicAdd(args.state.at[QUEUE_POLL], 1);
        member_count = close_poll(member + 1);
    }
    barrier();
    return member < member_count;
}

// One word decides, so either every member passes a barrier or none does.
bool arrive_and_wait()
{
    uint goal = barriers_reached * member_count;
    uint seen = atomicAdd(args.state.at[QUEUE_BARRIER], 1) + 1;
    for (uint looks = 0; seen < goal && looks < PATIENCE; looks++)
        seen = atomicOr(args.state.at[QUEUE_BARRIER], 0);
    while (seen < goal) { // each retry means another arrival
        uint found = atomicCompSwap(args.state.at[QUEUE_BARRIER], seen, seen + BARRIER_BROKEN);
        seen = found == seen ? seen + BARRIER_BROKEN : found;
    }
    // More arrivals than the goal mean that this barrier opened, and it was the next that broke.
    return seen < BARRIER_BROKEN || seen % BARRIER_BROKEN > goal;
}

// On false the dispatch must end. Every member has then done, or will do, its share of the phase
// before the barrier, and the host takes over at `next_phase`.
bool grid_barrier(uint next_phase)
{
    barriers_reached++;
    memoryBarrierBuffer();
    barrier();
    if (local_index == 0) {
        memoryBarrierBuffer();
        has_passed = arrive_and_wait();
        if (!has_passed)
            args.state.at[QUEUE_RESUME_PHASE] = next_phase;
        memoryBarrierBuffer();
    }
    barrier();
    memoryBarrierBuffer();
    return has_passed;
}
