// The units that are queued, and the chunks of their vertices' edges.
layout(constant_id = 0) const bool IMAGE = false;
layout(constant_id = 1) const bool SINGLE_CELLS = false;

uint team_bits()
{
    return SINGLE_CELLS ? 0 : args.word_bits;
}

// A hub's row is cut into chunks of about the root of its length, which bounds both the work of
// queueing them and that of following one.
uint chunk_length(uint degree)
{
    return max(SHORTEST_CHUNK, 1u << (findMSB(degree) + 1) / 2);
}

// This invocation's cell of its team's unit.
uint own_cell(uint unit)
{
    return (unit << team_bits()) + (local_index & (1u << team_bits()) - 1);
}

uint word_of(uint cell)
{
    return cell & (1u << args.word_bits) - 1;
}
