void stamp(uvec2 ends)
{
    if (args.stamps.at[ends.x].y != args.pass)
        args.stamps.at[ends.x].y = args.pass;
    if (args.stamps.at[ends.y].x != args.pass)
        args.stamps.at[ends.y].x = args.pass;
}
