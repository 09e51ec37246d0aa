// GET and DELETE of resident graphs. A PUT needs the device, so it is a call like any other.
#include "api/reply.h"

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

bool api_list_graphs(struct api *api, struct arena *arena, struct api_reply *reply)
{
    struct body body = {.arena = arena};
    struct listing listing = {.printer = {.body = &body}, .separator = ""};
    print_text(&listing.printer, "{\"graphs\":[");
    registry_each(&api->registry, list_one, &listing);
    print_text(&listing.printer, "]}");
    return finish_json(&listing.printer, reply);
}

bool api_get_graph(struct api *api, const char *name, struct arena *arena, struct api_reply *reply)
{
    struct named_graph *graph = registry_hold(&api->registry, name, arena->failure);
    if (!graph)
        return false;
    struct body body = {.arena = arena};
    struct listing listing = {.printer = {.body = &body}, .separator = ""};
    list_one(&listing, graph);
    registry_release(&api->registry, graph);
    return finish_json(&listing.printer, reply);
}

bool api_delete_graph(struct api *api, const char *name, struct arena *arena,
                      struct api_reply *reply)
{
    *reply = (struct api_reply){.status = 204};
    return registry_delete(&api->registry, name, arena->failure);
}
