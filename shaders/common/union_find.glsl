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
void jump_from(uint node, uint parent, uint most_jumps)
{
    for (uint jump = 0; jump < most_jumps; jump++) {
        uint up = PARENT(parent);
        if (up == parent)
            break;
        PARENT(node) = parent = up;
    }
}

// An entry in the cache may be stale, but is still an ancestor. Climbing there first spares the top
// of a large tree from being read in device memory by everyone.
//
// Both ends climb at once, so that their loads overlap and they stop where they meet. Where the
// cache shows two roots, the compare-and-swap is the only visit to device memory.
// Roots that are hooked at the same time can form a long chain, which each shortens by up to
// `most_jumps` jumps of its own pointer.
void climb_and_unite(uint a, uint b, uint most_hops, uint most_jumps)
{
    bool at_roots = false;
    for (uint hop = 0; hop < most_hops && !at_roots && a != b; hop++) {
        uvec2 up = uvec2(CACHED_PARENT(a), CACHED_PARENT(b));
        at_roots = up == uvec2(a, b);
        a = up.x;
        b = up.y;
    }
    uvec2 below = uvec2(NONE); // the nodes from which the ends were reached
    while (a != b) {
        if (at_roots) {
            uint high = max(a, b);
            b = min(a, b);
            a = atomicCompSwap(PARENT(high), high, b);
            if (a == high) {
                ON_HOOK(high);
                jump_from(high, b, most_jumps);
                break;
            }
            below = uvec2(high, NONE);
        }
        uvec2 own = uvec2(a, b), up = uvec2(PARENT(a), PARENT(b));
        at_roots = up == own;
        [[unroll]] for (uint i = 0; i < 2; i++) {
            if (up[i] != own[i] && below[i] != NONE)
                PARENT(below[i]) = up[i];
            below[i] = up[i] != own[i] ? own[i] : below[i];
        }
        a = up.x;
        b = up.y;
    }
}
#endif
