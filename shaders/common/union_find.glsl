// Lock-free union-find. The includer defines PARENT(node), and may define ON_HOOK(former_root).
//
// A parent is always smaller than its child, so a root is its tree's smallest node. Only a
// compare-and-swap changes a root, and a plain store only swaps one ancestor for another. So a
// stale read or a loop cut short loses time, but never breaks a tree.

#ifndef ON_HOOK
#define ON_HOOK(node)
#endif

// Points each node on the way at its grandparent.
uint find_root(uint node)
{
    for (uint up = PARENT(node); up != node;) {
        uint further = PARENT(up);
        if (further != up)
            PARENT(node) = further;
        node = up;
        up = further;
    }
    return node;
}

void unite(uint a, uint b)
{
    a = find_root(a);
    b = find_root(b);
    while (a != b) {
        uint high = max(a, b), low = min(a, b);
        uint was = atomicCompSwap(PARENT(high), high, low);
        if (was == high) {
            ON_HOOK(high);
            break;
        }
        a = find_root(was);
        b = low;
    }
}

#ifdef CACHED_PARENT
// An ancestor, by way of the cache, where an entry may be stale but is still an ancestor. That
// spares the top of a large tree from being read in device memory by everyone.
uint climb_cached(uint node, uint most_hops)
{
    for (uint hop = 0; hop < most_hops; hop++) {
        uint up = CACHED_PARENT(node);
        if (up == node)
            break;
        node = up;
    }
    return node;
}

void climb_and_unite(uint a, uint b, uint most_hops)
{
    a = climb_cached(a, most_hops);
    b = climb_cached(b, most_hops);
    if (a != b)
        unite(a, b);
}
#endif
