#ifndef SHADERS_EDIT_ARGS_H
#define SHADERS_EDIT_ARGS_H
#include "shaders/common/types.h"

// "Named" ids and edges are those in the body of a removal.

struct invert_args {
    Words positions, inverse;
};

// The position in the graph of each named id is in_graph[in_union[id]], or `absent`.
struct named_places {
    Words in_union, in_graph;
    uint32_t count, absent;
};

struct drop_vertices_args {
    STRUCT(named_places) places;
    Words listed, keeps_vertex, first_absent;
};

// A key is an edge's ends in the graph, the lower first unless the graph is directed.
struct key_edges_args {
    STRUCT(named_places) places;
    Pairs edges, keys;
    Words first_bad_edge, indices;
    uint32_t directed;
};

struct match_args {
    Pairs edges, keys; // the graph's; the named ones, sorted
    Words indices;     // where each key stood in the body
    Words matched;     // for the first of each run of equal keys
    Words keeps_vertex, keeps_edge, first_absent;
    uint32_t key_count, directed;
};

struct keep_edges_args {
    Pairs edges, weights, kept_edges, kept_weights;
    Words edge_sums, vertex_sums; // how many are kept before each
    uint32_t has_weights;
};

struct list_edges_args {
    Pairs edges;
    Words lone_sums; // 1 for a vertex with no edge, and then how many such come before each
    Words sources, targets;
    uint32_t edge_count;
};

#define DIGEST_WORDS 4U
#define DIGESTED_AT_ONCE 16U // edges, by one invocation

struct digest_args {
    Pairs edges, weights;
    Words digest;
    uint32_t edge_count, has_weights;
};

#endif
