#include "api/core/plan/plan_edges.h"

#include <stdio.h>
#include <stdlib.h>

#include "pipelines/jobs/edge_fields.h"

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
    if (!call->must_load || !option_given(&call->options, OPTION_MIN_WEIGHT))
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

bool plan_edges(struct call *call)
{
    const struct graph *graph = &call->input.graph;
    bool searches = call->job.kind == JOB_SEARCH;
    if (graph->is_records && (searches || asks_about_edges(call->fields, call->options.measure)))
        return inapplicable(call,
                            "`link_by` finds which records belong together, but lists no edge "
                            "between each two, so it cannot give %s. Send a row of an id and a "
                            "value for each link, with bipartite=true.",
                            searches ? "distances" : "degrees, bridges, contacts or measure=edges");
    call->job.components.is_matrix = graph->is_matrix;
    return plan_thresholds(call);
}
