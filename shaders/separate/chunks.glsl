// A hub's row is cut into chunks of about the root of its length, which bounds both the work of
// queueing them and that of following one.
uint chunk_length(uint degree)
{
    return max(SHORTEST_CHUNK, 1u << (findMSB(degree) + 1) / 2);
}
