// The two queues of junctions or tiles that are yet to be relaxed.

Words queue_of(uint side)
{
    return Words(side == 0 ? uvec2(args.even_queue) : uvec2(args.odd_queue));
}

uint queued_word(uint side, uint item)
{
    return side * divide_up(args.pixel_count, 32) + item / 32;
}

// An item is in a queue once at most, so the queue cannot overflow.
void enqueue(uint side, uint item)
{
    uint bit = 1u << item % 32;
    if ((atomicOr(args.queued.at[queued_word(side, item)], bit) & bit) == 0)
        queue_of(side).at[atomicAdd(args.state.of.next_count, 1)] = item;
}

uint dequeue(uint side, uint index)
{
    uint item = queue_of(side).at[index];
    atomicAnd(args.queued.at[queued_word(side, item)], ~(1u << item % 32));
    return item;
}
