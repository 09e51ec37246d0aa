#include "api/core/plan/query.h"

#include "api/core/call/load.h"

bool query_plan_input(struct call *call, enum job_kind kind, unsigned default_fields)
{
    const struct options *options = &call->options;
    struct job *job = &call->job;
    job->kind = kind;
    job->profile = options->profile;
    job->fields = call->fields =
        option_given(options, OPTION_FIELDS) ? options->fields : default_fields;
    if (call->input.kind == INPUT_IMAGE)
        job->raster = &call->input.raster;
    else if (call->held)
        job->resident = call->held->resident;
    else
        job->graph = &call->input.graph;
    return !job->raster || plan_image(call);
}

bool query_run(struct call *call)
{
    struct gpu_timing timing = {0};
    bool done = job_run(call->engine->device, &call->job, call->arena, &call->result, &timing);
    add_device_timing(&call->device_timing, &timing);
    return done;
}
