// Reads args.edges, which is a struct edge_source.
#include "shaders/common/edges.glsl"

// False past the end of the list, and for an edge with an end out of range.
bool read_edge(uint index, out uvec2 ends)
{
    return index < args.edges.edge_count &&
           load_edge(args.edges.ends, index, args.edges.vertex_count, args.edges.first_bad_edge, ends);
}

bool has_weights()
{
    return uvec2(args.edges.weights) != uvec2(0);
}
