#include "server/daemon/http/graph_routes.h"

#include <string.h>

#include "api/exchange/summary.h"

bool answer_if_unchanged(struct request *request, const struct named_graph *graph)
{
    if (!request->cached_versions || !version_is_among(&graph->version, request->cached_versions))
        return false;
    request->reply = (struct reply){.status = 304};
    reply_add_version(&request->reply, &graph->version);
    return true;
}

static const char *version_asked_for(const struct question *question)
{
    for (size_t i = 0; i < question->parameter_count; i++)
        if (!strcmp(question->parameters[i].name, option_name(OPTION_VERSION)))
            return question->parameters[i].value;
    return NULL;
}

static bool describe(struct request *request, const struct named_graph *graph)
{
    struct reply_body body = {.arena = &request->arena};
    struct printer printer = {.body = &body};
    print_graph_start(&printer, graph);
    print_text(&printer, "}\n");
    if (!printer_finish(&printer))
        return false;
    reply_start(&request->reply, 200, output_forms[OUTPUT_JSON].media_type, &body);
    reply_add_version(&request->reply, &graph->version);
    return true;
}

bool answer_graph(struct request *request)
{
    const struct question *question = &request->question;
    struct registry *registry = &request->server->engine->registry;
    struct named_graph *graph = registry_hold(registry, question->graph_name,
                                              version_asked_for(question), &request->failure);
    if (!graph)
        return false;
    bool done =
        check_condition(question->condition, graph->name, &graph->version, &request->failure) &&
        (answer_if_unchanged(request, graph) || describe(request, graph));
    registry_release(registry, graph);
    return done;
}

bool delete_graph(struct request *request)
{
    const struct question *question = &request->question;
    if (version_asked_for(question))
        return refuse_version_on_write(&request->failure);
    request->reply = (struct reply){.status = 204};
    return registry_delete_if(&request->server->engine->registry, question->graph_name,
                              question->condition, &request->failure);
}
