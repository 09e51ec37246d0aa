#include "server/routes.h"

#include <string.h>

#include "server/page.h"

bool reply_with(struct request *request, unsigned status, const char *content_type,
                const void *data, size_t size)
{
    request->only_part = (struct api_part){data, size};
    request->reply = (struct api_reply){.status = status,
                                        .headers = {{"Content-Type", content_type}},
                                        .header_count = 1,
                                        .parts = &request->only_part,
                                        .part_count = 1};
    return true;
}

bool check_device(struct server *server, struct failure *failure)
{
    return !gpu_is_lost(server->device) ||
           fail(failure, FAILURE_DEVICE_LOST,
                "The device was lost, and this daemon is exiting so that it can be restarted. "
                "Try again.");
}

bool check_ready(struct server *server, struct failure *failure)
{
    return check_device(server, failure) &&
           (!server->stopping ||
            fail(failure, FAILURE_STOPPING, "This daemon is stopping. Try again, or another."));
}

static bool reply_json(struct request *request, const char *json)
{
    return reply_with(request, 200, "application/json", json, strlen(json));
}

static bool answer_health(struct request *request)
{
    return check_device(request->server, &request->failure) &&
           reply_json(request, "{\"status\":\"ok\"}\n");
}

// Nothing is answered until the known-answer run has passed, so that needs no check here.
static bool answer_readiness(struct request *request)
{
    return check_ready(request->server, &request->failure) &&
           reply_json(request, "{\"status\":\"ready\"}\n");
}

static bool answer_metrics(struct request *request)
{
    size_t size = 0;
    const char *text = metrics_render(request->server, &request->arena, &size);
    return text && reply_with(request, 200, "text/plain; version=0.0.4; charset=utf-8", text, size);
}

static bool answer_info(struct request *request)
{
    return api_info(request->server->api, &request->arena, &request->reply);
}

static bool answer_algorithms(struct request *request)
{
    return api_algorithms(&request->arena, &request->reply);
}

static bool answer_openapi(struct request *request)
{
    return api_openapi(&request->arena, &request->reply);
}

static bool list_graphs(struct request *request)
{
    return api_list_graphs(request->server->api, &request->arena, &request->reply);
}

static bool get_graph(struct request *request)
{
    return api_get_graph(request->server->api, request->question.graph_name, &request->arena,
                         &request->reply);
}

static bool delete_graph(struct request *request)
{
    return api_delete_graph(request->server->api, request->question.graph_name, &request->arena,
                            &request->reply);
}

static const struct page_file *find_page_file(const char *path)
{
    if (path[0] != '/')
        return NULL;
    const char *name = path[1] ? path + 1 : "index.html";
    for (const struct page_file *file = page_files; file->name; file++)
        if (!strcmp(file->name, name))
            return file;
    return NULL;
}

static bool answer_page(struct request *request)
{
    static const struct api_header headers[] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
         "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Referrer-Policy", "no-referrer"},
        {"Cache-Control", "no-cache"},
    };
    const struct page_file *file = find_page_file(request->head.path);
    reply_with(request, 200, file->content_type, file->data, file->size);
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        request->reply.headers[request->reply.header_count++] = headers[i];
    return true;
}

static const struct route_entry routes[] = {
    {"POST", "/label", .action = API_LABEL},
    {"POST", "/bfs", .action = API_BFS},
    {"GET", "/graphs", .answer = list_graphs},
    {"GET", "/graphs/{name}", .answer = get_graph},
    {"PUT", "/graphs/{name}", .action = API_PUT_GRAPH},
    {"DELETE", "/graphs/{name}", .answer = delete_graph},
    {"GET", "/algorithms", .answer = answer_algorithms},
    {"GET", "/info", .answer = answer_info},
    {"GET", "/metrics", .answer = answer_metrics},
    {"GET", "/openapi.json", .answer = answer_openapi},
    {"GET", "/healthz", answer_health, .access = OPEN_TO_ALL},
    {"GET", "/readyz", answer_readiness, .access = OPEN_TO_ALL},
    {"GET", "/", answer_page, .access = OPEN_TO_ALL},
};

// Returns the part of the path that stands for {name}, an empty one if the route has none, or
// NULL if the path is not this route's.
static const char *match_path(const struct route_entry *route, const char *path)
{
    if (route->answer == answer_page)
        return find_page_file(path) ? "" : NULL;
    size_t fixed = strcspn(route->path, "{");
    if (strncmp(route->path, path, fixed))
        return NULL;
    bool wants_name = route->path[fixed], has_name = path[fixed];
    return wants_name == has_name ? path + fixed : NULL;
}

bool route_find(struct request *request)
{
    const struct request_head *head = &request->head;
    const char *method = strcmp(head->method, "HEAD") ? head->method : "GET";
    char *allowed = request->allowed_methods;
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        const struct route_entry *route = &routes[i];
        const char *name = match_path(route, head->path);
        if (!name)
            continue;
        if (!strcmp(route->method, method)) {
            request->route = route;
            request->question.action = route->action;
            request->question.graph_name = *name ? name : NULL;
            return true;
        }
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof request->allowed_methods - used, "%s%s", used ? ", " : "",
                 strcmp(route->method, "GET") ? route->method : "GET, HEAD");
    }
    if (*allowed)
        return fail(&request->failure, FAILURE_METHOD, "%.100s takes %s, not %.20s.", head->path,
                    allowed, head->method);
    return fail(&request->failure, FAILURE_NO_ROUTE,
                "There is no route %.100s. The main ones are POST /label and POST /bfs, and "
                "/openapi.json lists them all.",
                head->path);
}
