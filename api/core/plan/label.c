// Plans `label`.
#include "api/core/plan/label.h"

bool plan_label(struct call *call)
{
    call->job.filter.min_size = clamp_count(call->options.min_size);
    call->job.filter.max_size = clamp_count(call->options.max_size);
    call->job.filter.largest = clamp_count(call->options.largest);
    return query_plan_input(call, JOB_LABEL, FIELD_LABELS) &&
           (call->job.raster ? plan_label_image(call) : plan_label_graph(call)) &&
           plan_algorithm(call);
}
