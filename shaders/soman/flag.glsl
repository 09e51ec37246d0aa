// A kernel that reports whether it changed anything. The shader defines change().

bool change(uint item);

shared bool group_changed;

void run()
{
    if (local_index == 0)
        group_changed = false;
    barrier();
    if (item_index() < item_count && change(item_index()))
        group_changed = true;
    barrier();
    if (local_index == 0 && group_changed)
        args.flag.at[0] = 1;
}
