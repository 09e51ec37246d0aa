// Plans the components of a graph.
#include "api/core/plan/label.h"
#include "api/core/plan/plan_edges.h"
#include "pipelines/jobs/edge_fields.h"

static bool plan_connection(struct call *call)
{
    bool directed = call->input.graph.directed;
    call->job.components.strong = call->options.strong;
    if (call->options.strong && !directed)
        return inapplicable(call,
                            "connection=strong needs a directed graph, and this one's edges run "
                            "both ways. Give directed=true%s, or leave `connection` out.",
                            call->held ? " when you PUT it" : "");
    if (call->options.strong && call->fields & FIELD_BRIDGES)
        return inapplicable(call, "`bridges` ignore direction, and so do not go with "
                                  "connection=strong. Leave out one of the two.");
    // Weak components are scipy's default too. This only says that `directed` changed nothing.
    if (call->direction_given && directed && !option_given(&call->options, OPTION_CONNECTION) &&
        !asks_about_edges(call->fields, call->options.measure))
        warnings_add(&call->warnings, "Components ignore direction: these are the weakly "
                                      "connected ones, not the strongly connected ones. Give "
                                      "connection=weak or connection=strong to choose.");
    return true;
}

static bool plan_measure(struct call *call)
{
    call->job.measure.kinds = call->options.measure;
    return !call->options.measure || call->fields & FIELD_STATS ||
           inapplicable(call, "`measure` adds columns to `stats`, which `fields` leaves out. "
                              "Give fields=stats, or fields=labels,stats.");
}

bool plan_label_graph(struct call *call)
{
    return plan_connection(call) && plan_edges(call) && plan_measure(call) &&
           (call->options.label_dtype == LABELS_INT32 ||
            inapplicable(call, "`label_dtype` can only be int32 for a graph. Leave it out."));
}
