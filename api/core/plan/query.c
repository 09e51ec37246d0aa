#include "api/core/plan/query.h"

#include "api/core/call/reply.h"

void warn_about_direction(struct api_call *call)
{
    const struct input *input = &call->input;
    if (input->comment_says_directed && !call->direction_given && !input->graph.directed)
        warnings_add(&call->warnings,
                     "A comment in the file says \"Directed\", but its edges were taken to run "
                     "both ways. Give directed=true or directed=false%s.",
                     call->held ? " when you PUT it" : "");
}

bool query_plan_input(struct api_call *call, enum job_kind kind, unsigned default_fields)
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

bool query_execute(struct api_call *call)
{
    return job_run(call->engine->device, &call->job, call->arena, &call->result,
                   &call->device_timing);
}

void query_summarise(struct printer *printer, const struct api_call *call)
{
    for (size_t i = 0; i < call->result.scalar_count; i++) {
        print_char(printer, i ? ',' : '{');
        print_json_string(printer, call->result.scalars[i].name);
        print_char(printer, ':');
        print_integer(printer, call->result.scalars[i].value);
    }
    if (call->input.kind == INPUT_GRAPH) {
        const struct graph *graph = &call->input.graph;
        print_json_count(printer, "num_vertices", graph->vertex_count);
        print_json_count(printer, "num_edges", graph->edge_count);
        if (call->job.kind == JOB_SEARCH)
            print_text(printer, graph->directed ? ",\"directed\":true" : ",\"directed\":false");
        return;
    }
    print_json_key(printer, "shape");
    for (unsigned axis = 0; axis < call->input.raster.rank; axis++) {
        print_char(printer, axis ? ',' : '[');
        print_integer(printer, call->input.raster.shape[axis]);
    }
    print_char(printer, ']');
}
