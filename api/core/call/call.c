#include "api/core/call/call.h"

#include "api/core/call/checks.h"
#include "api/core/call/load.h"
#include "api/core/options/option_table.h"

struct call *call_begin(struct engine *engine, const struct operation *operation,
                        const char *graph_name, struct arena *arena)
{
    if (graph_name && !check_graph_name(graph_name, arena->failure))
        return NULL;
    struct call *call = arena_zeroed(arena, 1, sizeof *call);
    if (!call)
        return NULL;
    call->engine = engine;
    call->arena = arena;
    call->operation = operation;
    if (operation->scope == ON_EXPORT) // which reads the graph as a query does
        call->options.graph = graph_name;
    else
        call->graph_name = graph_name;
    return call;
}

void call_unload(struct call *call)
{
    gpu_persistent_release(call->engine->device, &call->loaded.memory);
}

void call_end(struct call *call)
{
    if (!call)
        return;
    call_unload(call);
    if (call->held)
        registry_release(&call->engine->registry, call->held);
    call->held = NULL;
}

// Edges for a graph whose ids are text are read as text, so that "007" and "7" stay apart.
bool call_expect_input(struct call *call)
{
    if (!check_options_suit_operation(&call->options, call->operation, call->arena->failure))
        return false;
    if (call->graph_name && call->options.version)
        return refuse_version_on_write(call->arena->failure);
    if (!call->operation->edits_a_graph)
        return true;
    struct registry *registry = &call->engine->registry;
    struct named_graph *graph =
        registry_hold(registry, call->graph_name, NULL, call->arena->failure);
    if (!graph)
        return false;
    call->options.string_ids |= graph->input.ids.kind == IDS_STRING && !graph->input.ids.key_parts;
    call->expected_ids.key_parts = graph->input.ids.key_parts;
    call->expected_ids.traits = graph->input.ids.traits;
    registry_release(registry, graph);
    return true;
}

// A second image is there to be measured, so it changes the defaults.
static void imply_options(struct call *call)
{
    struct options *options = &call->options;
    bool has_intensity = call->seconds[PART_INTENSITY].is_given;
    unsigned fields = (has_intensity ? FIELD_STATS : 0) |
                      (call->seconds[PART_REFERENCE].is_given ? FIELD_OVERLAPS : 0);
    if (call->operation->scope != ON_LABEL || call->input.kind != INPUT_IMAGE)
        return;
    if (has_intensity && !option_given(options, OPTION_MEASURE))
        options->measure = MEASURE_INTENSITY;
    if (fields && !option_given(options, OPTION_FIELDS)) {
        options->fields = fields;
        options->given |= OPTION_BIT(OPTION_FIELDS);
    }
}

bool call_take_input(struct call *call)
{
    call->direction_given = option_given(&call->options, OPTION_DIRECTED);
    imply_options(call);
    // A JSON body may have brought more options.
    if (!check_options_suit_operation(&call->options, call->operation, call->arena->failure))
        return false;
    if (!call->options.graph)
        return !call->options.version || call->graph_name || call->input.kind == INPUT_ANY ||
               inapplicable(call, "`version` is that of a resident graph, so it needs `graph`.");
    if (call->input.kind != INPUT_ANY)
        return inapplicable(call, "`graph` names a resident graph, but the body holds an input "
                                  "too. Leave out one of them.");
    call->held = registry_hold(&call->engine->registry, call->options.graph, call->options.version,
                               call->arena->failure);
    if (!call->held || !check_condition(call->condition, call->held->name, &call->held->version,
                                        call->arena->failure))
        return false;
    uint64_t options_used = call->input.options_used;
    call->input = call->held->input;
    call->input.options_used = options_used;
    call->direction_given = call->held->direction_given;
    return true;
}

bool call_check(struct call *call)
{
    return check_options_suit_input(call) && load_prepare(call);
}

bool call_load(struct call *call)
{
    return !call->must_load || load_execute(call);
}

bool call_plan(struct call *call)
{
    if (!call->operation->plan(call))
        return false;
    if (call->must_load) { // a resident graph too, less its light edges
        call->job.graph = &call->input.graph;
        call->job.resident = NULL;
    }
    return check_parts_were_used(call);
}

bool call_run(struct call *call)
{
    bool done = call->operation->run(call);
    call_unload(call);
    return done;
}
