// The steps of a request: decode and plan, then run on the device. respond.c has the last.
// A graph that must be loaded is planned on its lane, once its ids and its size are known.
#include "api/core/call/call.h"

#include <string.h>

#include "api/core/call/checks.h"
#include "api/core/call/load.h"
#include "api/core/call/reply.h"
#include "api/formats/decode/graph/id_part.h"

static bool read_query(struct api_call *call)
{
    for (size_t i = 0; i < call->request.parameter_count; i++) {
        const struct api_parameter *parameter = &call->request.parameters[i];
        if (!options_set_text(&call->options, call->arena, parameter->name, parameter->value,
                              parameter->value_size))
            return false;
    }
    return true;
}

static bool use_resident_graph(struct api_call *call)
{
    if (call->input.kind != INPUT_ANY)
        return failure_set(
            call->arena->failure, FAILURE_INAPPLICABLE,
            "`graph` names a resident graph, but the body holds an input too. Leave out "
            "one of them.");
    call->held = registry_hold(&call->engine->registry, call->options.graph, call->arena->failure);
    if (!call->held)
        return false;
    call->input = call->held->input;
    call->direction_given = call->held->direction_given;
    return true;
}

// Edges for a graph whose ids are text are read as text, so that "007" and "7" stay apart.
static bool expect_appended_ids(struct api_call *call)
{
    const struct api_request *request = &call->request;
    if (!request->graph_name || strcmp(request->route->method, "POST") != 0)
        return true;
    struct registry *registry = &call->engine->registry;
    struct named_graph *graph = registry_hold(registry, request->graph_name, call->arena->failure);
    if (!graph)
        return false;
    call->options.string_ids |= graph->input.ids.kind == IDS_STRING && !graph->input.ids.key_parts;
    registry_release(registry, graph);
    return true;
}

static bool add_listed_vertices(struct api_call *call)
{
    if (!call->decoding.parts[PART_VERTICES].data || call->input.kind != INPUT_GRAPH)
        return true;
    call->parts_used |= 1U << PART_VERTICES;
    return decode_add_vertices(&call->decoding, &call->input);
}

static bool read_input(struct api_call *call)
{
    const struct api_request *request = &call->request;
    call->decoding = (struct decoding){.arena = call->arena,
                                       .limits = &call->engine->settings.limits,
                                       .options = &call->options,
                                       .warnings = &call->warnings,
                                       .content_type = request->content_type,
                                       .content_encoding = request->content_encoding,
                                       .keeps_weights = request->graph_name != NULL};
    for (enum part part = 0; request->beside && part < PART_COUNT; part++)
        call->decoding.parts[part] =
            (struct bytes){request->beside[part].data, request->beside[part].size};
    if (request->body_size > 0 &&
        !decode_body(&call->decoding, (struct bytes){request->body, request->body_size},
                     &call->input))
        return false;
    if (!add_listed_vertices(call))
        return false;

    call->direction_given = option_given(&call->options, OPTION_DIRECTED);
    if (!check_options_suit_route(call)) // again, now with the body's options
        return false;
    if (option_given(&call->options, OPTION_GRAPH))
        return use_resident_graph(call);
    if (call->input.kind != INPUT_ANY)
        return true;
    return failure_caused(
        call->arena->failure, FAILURE_MALFORMED,
        request->body_size > 0 ? CAUSE_NONE : CAUSE_EMPTY_BODY, "%s%s",
        request->body_size > 0
            ? "The JSON body holds no input. Give it one of `image`, `edges`, `adjacency`, "
              "or `indptr` with `indices`"
            : "The body is empty. Send a file",
        request->graph_name ? "." : "; or name a resident graph with graph=.");
}

static bool plan(struct api_call *call)
{
    if (!call->request.route->plan(call))
        return false;
    if (call->must_load) { // a resident graph too, less its light edges
        call->job.graph = &call->input.graph;
        call->job.resident = NULL;
    }
    return check_parts_were_used(call);
}

struct api_call *api_prepare(struct engine *engine, const struct api_request *request,
                             struct arena *arena, struct api_timing *timing)
{
    double started = clock_seconds();
    struct api_call *call = arena_zeroed(arena, 1, sizeof *call);
    if (!call)
        return NULL;
    call->engine = engine;
    call->warnings.advise = request->advise;
    call->arena = arena;
    call->request = *request;
    call->started = started;

    bool ready = (!request->graph_name || check_graph_name(request->graph_name, arena->failure)) &&
                 read_query(call) && check_options_suit_route(call) && expect_appended_ids(call) &&
                 read_input(call) && check_options_suit_input(call) && load_prepare(call) &&
                 (call->must_load || plan(call));
    timing->decode += milliseconds_since(started);
    if (ready)
        return call;
    api_finish(call);
    return NULL;
}

bool api_execute(struct api_call *call, struct api_timing *timing)
{
    struct gpu_timing loading = {0};
    bool done = (!call->must_load || (load_execute(call, &loading) && plan(call))) &&
                call->request.route->execute(call);
    gpu_persistent_release(call->engine->device, &call->loaded.memory);
    add_device_timing(&call->device_timing, &loading);
    timing->queue += call->device_timing.wait_ms;
    timing->upload += call->device_timing.upload_ms;
    timing->compute += call->device_timing.compute_ms;
    timing->download += call->device_timing.download_ms;
    return done;
}

void api_finish(struct api_call *call)
{
    if (call && call->held) {
        registry_release(&call->engine->registry, call->held);
        call->held = NULL;
    }
}

const char *api_call_algorithm(const struct api_call *call)
{
    return call->job.algorithm ? call->job.algorithm->name : NULL;
}
