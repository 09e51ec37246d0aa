// Plans the components of a graph.
#include "api/routes/label.h"

bool plan_label_graph(struct api_call *call)
{
    if (call->direction_given && call->input.graph.directed)
        warnings_add(&call->warnings, "Components ignore direction: these are the weakly "
                                      "connected ones, not the strongly connected ones.");
    return call->options.label_dtype == LABELS_INT32 ||
           inapplicable(call, "`label_dtype` can only be int32 for a graph. Leave it out.");
}
