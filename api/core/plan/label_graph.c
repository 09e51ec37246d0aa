// Plans the components of a graph.
#include <stdio.h>
#include <stdlib.h>

#include "api/core/plan/label.h"

// The fewest digits that read back as the same number.
static const char *heading_for(struct arena *arena, double value)
{
    enum { SIZE = 32, USUAL_DIGITS = 15, ALL_DIGITS = 17 };
    char *text = arena_alloc(arena, SIZE);
    for (int digits = USUAL_DIGITS; text && digits <= ALL_DIGITS; digits++) {
        snprintf(text, SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return text;
}

static bool plan_thresholds(struct call *call)
{
    const struct reals *given = &call->options.min_weight;
    if (!call->must_load || given->count < 2)
        return true;
    const char **texts = arena_zeroed(call->arena, given->count, sizeof *texts);
    call->job.components.thresholds =
        (struct thresholds){.count = (uint32_t)given->count,
                            .values = given->values,
                            .texts = texts,
                            .edge_counts = call->loaded.edge_counts,
                            .highest_first = call->loaded.highest_first};
    for (size_t i = 0; texts && i < given->count; i++) {
        texts[i] = heading_for(call->arena, given->values[i]);
        if (!texts[i])
            return false;
    }
    return texts != NULL;
}

static bool plan_connection(struct call *call)
{
    bool directed = call->input.graph.directed;
    call->job.components.strong = call->options.strong;
    if (call->options.strong && !directed)
        return inapplicable(call,
                            "connection=strong needs a directed graph, and this one's edges run "
                            "both ways. Give directed=true%s, or leave `connection` out.",
                            call->held ? " when you PUT it" : "");
    if (call->direction_given && directed && !option_given(&call->options, OPTION_CONNECTION))
        warnings_add(&call->warnings, "Components ignore direction: these are the weakly "
                                      "connected ones, not the strongly connected ones. Give "
                                      "connection=weak or connection=strong to choose.");
    return true;
}

bool plan_label_graph(struct call *call)
{
    return plan_connection(call) && plan_thresholds(call) &&
           (call->options.label_dtype == LABELS_INT32 ||
            inapplicable(call, "`label_dtype` can only be int32 for a graph. Leave it out."));
}
