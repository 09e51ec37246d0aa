uint size_of(uint component)
{
    return args.records.at[component * args.record_words + RECORD_SIZE];
}

uint first_of(uint component)
{
    return ~args.records.at[component * args.record_words + RECORD_NOT_FIRST];
}

// Which image of the batch it is in.
uint item_of(uint component)
{
    return first_of(component) / args.item_size;
}
