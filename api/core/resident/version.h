// The version of a resident graph, and conditions on it.
//
// A version is a hash of the graph's content, so replicas that hold the same graph agree on it,
// whatever the order of their appends. Only a removal can bring an earlier content back, and a
// replica that missed it must not pass for current. So removals are counted, after a hyphen.
#pragma once

#include "api/core/options/inputs.h"
#include "pipelines/jobs/edit/edit.h"

struct graph_version {
    char text[sizeof "0123456789abcdef-18446744073709551615"];
    uint64_t removals;
};

struct graph_version version_of_graph(const struct input *input, const struct device_graph *graph,
                                      const struct edge_digest *edges, uint64_t removals);
// Takes on the removals of `claimed`, the version in an exported graph, if the content is the same.
void version_resume(struct graph_version *version, const char *claimed);

// Each is NULL, `*`, or versions separated by commas, as HTTP's headers of these names list them.
struct graph_condition {
    const char *if_match, *if_none_match;
};

bool version_is_among(const struct graph_version *version, const char *list);
// `version` is NULL if there is no such graph.
bool check_condition(struct graph_condition condition, const char *name,
                     const struct graph_version *version, struct failure *failure);

// For a write that gives `version`, which is no condition there. Returns false.
bool refuse_version_on_write(struct failure *failure);

// The versions that a graph has had, as hashes, with the one last written or asked for at the end.
struct version_history {
    uint64_t *hashes;
    size_t count, room;
};

// Starts a history that has room with the latest of `earlier`, which may be NULL, and `version`.
void history_continue(struct version_history *history, const struct version_history *earlier,
                      const struct graph_version *version);
// Whether it has the version, which then becomes the last to be forgotten.
bool history_recall(struct version_history *history, const char *version);
