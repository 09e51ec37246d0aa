uint size_of(uint component)
{
    return args.records.at[component * args.record_words + RECORD_SIZE];
}

// Which image of the batch it is in.
uint item_of(uint component)
{
    return ~args.records.at[component * args.record_words + RECORD_NOT_FIRST] / args.item_size;
}
