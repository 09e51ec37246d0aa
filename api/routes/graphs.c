#include "api/routes/graphs.h"

#include "api/call/reply.h"
#include "api/routes/query.h"

static void print_graph_start(struct printer *printer, const struct named_graph *named)
{
    const struct graph *graph = &named->input.graph;
    print_text(printer, "{\"name\":");
    print_json_string(printer, named->name);
    print_json_count(printer, "num_vertices", graph->vertex_count);
    print_json_count(printer, "num_edges", graph->edge_count);
    print_text(printer, graph->directed ? ",\"directed\":true" : ",\"directed\":false");
    print_json_key(printer, "ids");
    print_json_string(printer, named->input.ids.kind == IDS_STRING ? "string" : "integer");
    print_json_count(printer, "device_bytes", (int64_t)resident_graph_bytes(named->resident));
}

static bool finish_json(struct printer *printer, struct api_reply *reply)
{
    print_char(printer, '\n');
    if (!printer_finish(printer))
        return false;
    reply_start(reply, 200, output_forms[OUTPUT_JSON].media_type, printer->body);
    return true;
}

struct listing {
    struct printer printer;
    const char *separator;
};

static void list_one(void *context, const struct named_graph *graph)
{
    struct listing *listing = context;
    print_text(&listing->printer, listing->separator);
    print_graph_start(&listing->printer, graph);
    print_char(&listing->printer, '}');
    listing->separator = ",";
}

bool graphs_list(struct engine *engine, const struct api_request *request, struct arena *arena,
                 struct api_reply *reply)
{
    (void)request;
    struct reply_body body = {.arena = arena};
    struct listing listing = {.printer = {.body = &body}, .separator = ""};
    print_text(&listing.printer, "{\"graphs\":[");
    registry_each(&engine->registry, list_one, &listing);
    print_text(&listing.printer, "]}");
    return finish_json(&listing.printer, reply);
}

bool graphs_get(struct engine *engine, const struct api_request *request, struct arena *arena,
                struct api_reply *reply)
{
    struct named_graph *graph =
        registry_hold(&engine->registry, request->graph_name, arena->failure);
    if (!graph)
        return false;
    struct reply_body body = {.arena = arena};
    struct listing listing = {.printer = {.body = &body}, .separator = ""};
    list_one(&listing, graph);
    registry_release(&engine->registry, graph);
    return finish_json(&listing.printer, reply);
}

bool graphs_delete(struct engine *engine, const struct api_request *request, struct arena *arena,
                   struct api_reply *reply)
{
    *reply = (struct api_reply){.status = 204};
    return registry_delete(&engine->registry, request->graph_name, arena->failure);
}

bool graphs_plan_put(struct api_call *call)
{
    if (call->input.kind == INPUT_IMAGE)
        return failure_set(
            call->arena->failure, FAILURE_IMPOSSIBLE,
            "Only a graph can be resident, and this `%s` body was read as an image. If it "
            "is an array of edges, give input=graph.",
            call->input.format);
    warn_about_direction(call);
    return true;
}

bool graphs_put(struct api_call *call)
{
    struct registry *registry = &call->engine->registry;
    struct named_graph graph = {.input = call->input, .direction_given = call->direction_given};
    bool replaced = false;
    graph.resident = resident_graph_create(registry->device, &call->input.graph, &call->job.control,
                                           call->arena, &call->device_timing);
    if (graph.resident)
        call->held = registry_put(registry, call->request.graph_name, &graph, &replaced,
                                  call->arena->failure);
    call->created = !replaced;
    return call->held != NULL;
}

void graphs_summarise(struct printer *printer, const struct api_call *call)
{
    print_graph_start(printer, call->held);
}
