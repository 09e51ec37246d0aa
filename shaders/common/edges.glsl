// The one way to read an edge list, whose ends come unchecked from the caller.

// False for an edge with an end out of range, which the host then reports.
bool check_edge(uvec2 ends, uint index, uint vertex_count, Words first_bad_edge)
{
    if (max(ends.x, ends.y) < vertex_count)
        return true;
    atomicMin(first_bad_edge.at[0], index);
    return false;
}

bool load_edge(Pairs edges, uint index, uint vertex_count, Words first_bad_edge, out uvec2 ends)
{
    ends = edges.at[index];
    return check_edge(ends, index, vertex_count, first_bad_edge);
}
