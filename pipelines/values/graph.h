// A graph in host memory. It is a view: the request's arena owns the bytes.
#pragma once

#include "pipelines/values/graph_columns.h"

struct device_graph;

// Edges between positions from 0 to vertex_count - 1. An end outside that range is found on the
// device and fails the job, so binary input needs no pass over it on the host.
struct graph {
    const void *ends; // little-endian, at any alignment
    enum dtype dtype; // a 32- or 64-bit integer type
    bool planar;      // all sources and then all targets, rather than pairs
    bool directed;
    // The input is a matrix or lists of neighbours. Entries at the same place are then one edge,
    // and in an undirected graph so are (i, j) and (j, i). Otherwise each row is an edge.
    bool is_matrix;
    // The vertices are records, and the edges are merely enough to join those that share a value.
    bool is_records;
    uint32_t vertex_count, edge_count;

    // A reader may give this in place of `ends`. The counts are then set once it is numbered.
    const struct graph_columns *columns;
    const struct device_graph *loaded; // set once the edges are on the device, ahead of their job
};
