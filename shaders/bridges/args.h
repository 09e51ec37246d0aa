#ifndef SHADERS_BRIDGES_ARGS_H
#define SHADERS_BRIDGES_ARGS_H
#include "shaders/edges/args.h"

// Each vertex v owns one edge of the spanning forest, and so the arcs 2v and 2v + 1, which walk it
// forwards and backwards. A root owns no real edge: its two arcs enter and leave its tree.

struct span_args {
    STRUCT(edge_source) edges;
    Words parents;
    Words owned; // each vertex's edge, or NONE for a root
    Words flags; // 1 for the edges of the forest
};

struct tour_args {
    Pairs ends;
    Words owned;
    Words first_arcs; // out of each vertex
    Words next_arcs;  // out of the same vertex as each arc, or NONE
    Pairs links;      // for each arc, a later one of its tour and the steps to there
};

struct jump_args {
    Pairs links, jumped;
    Words unfinished;
};

struct place_args {
    Words owned, first_arcs;
    Pairs links;  // each to the last arc of its tour
    Words starts; // of each root's tour, among all tours end to end
    Words places; // of each vertex there
};

// The reach of a place is the least place that an edge outside the forest leads to from there, and
// the complement of the greatest. Each level above has the minima of REACH_FAN entries below.
#define REACH_FAN 8U

struct reach_args {
    STRUCT(edge_source) edges;
    Words flags, places;
    Words reaches;
};

struct level_of_reaches_args {
    Pairs below, above;
    uint32_t below_count;
};

struct judge_args {
    Pairs ends;
    Words owned, starts, labels, flags;
    Pairs links;
    Pairs reaches; // all levels, end to end
};

#endif
