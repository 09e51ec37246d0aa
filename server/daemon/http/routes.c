#include "server/daemon/http/routes.h"

#include <string.h>

#include "api/core/plan/operations.h"
#include "api/exchange/describe.h"
#include "api/formats/common/embedded.h"
#include "server/daemon/describe/openapi.h"
#include "server/daemon/http/access.h"
#include "server/daemon/http/graph_routes.h"
#include "server/daemon/http/report.h"

extern const struct embedded_file page_files[]; // those of server/daemon/page/

bool request_reply_with(struct request *request, unsigned status, const char *content_type,
                        const void *data, size_t size)
{
    request->only_part = (struct body_part){data, size};
    request->reply = (struct reply){.status = status,
                                    .headers = {{"Content-Type", content_type}},
                                    .header_count = 1,
                                    .parts = &request->only_part,
                                    .part_count = 1};
    return true;
}

bool server_check_device(struct server *server, struct failure *failure)
{
    return !gpu_is_lost(server->engine->device) ||
           failure_set(
               failure, FAILURE_DEVICE_LOST,
               "The device was lost, and this daemon is exiting so that it can be restarted. "
               "Try again.");
}

static bool fail_stopping(struct failure *failure)
{
    return failure_set(failure, FAILURE_STOPPING,
                       "This daemon is stopping. Try again, or another.");
}

bool server_check_takes_jobs(struct server *server, struct failure *failure)
{
    return server_check_device(server, failure) && (!server->stopping || fail_stopping(failure));
}

static bool reply_json(struct request *request, const char *json)
{
    return request_reply_with(request, 200, "application/json", json, strlen(json));
}

static bool answer_health(struct request *request)
{
    return server_check_device(request->server, &request->failure) &&
           reply_json(request, "{\"status\":\"ok\"}\n");
}

// Nothing is answered until the known-answer run has passed, so that needs no check here.
static bool answer_readiness(struct request *request)
{
    return server_check_device(request->server, &request->failure) &&
           (!request->server->draining || fail_stopping(&request->failure)) &&
           reply_json(request, "{\"status\":\"ready\"}\n");
}

static bool answer_metrics(struct request *request)
{
    size_t size = 0;
    const char *text =
        report_metrics(request->server, access_may_see_graphs(request), &request->arena, &size);
    return text &&
           request_reply_with(request, 200, "text/plain; version=0.0.4; charset=utf-8", text, size);
}

static const struct embedded_file *find_page_file(const char *path)
{
    if (path[0] != '/')
        return NULL;
    const char *name = path[1] ? path + 1 : "index.html";
    for (const struct embedded_file *file = page_files; file->name; file++)
        if (!strcmp(file->name, name))
            return file;
    return NULL;
}

static bool answer_page(struct request *request)
{
    static const struct header headers[] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
         "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-cache"},
    };
    const struct embedded_file *file = find_page_file(request->head.path);
    request_reply_with(request, 200, file->content_type, file->data, file->size);
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        request->reply.headers[request->reply.header_count++] = headers[i];
    return true;
}

// A browser asks this before it lets a page of another origin send most requests.
static bool answer_preflight(struct request *request)
{
    request->reply =
        (struct reply){.status = 204,
                       .headers = {{"Access-Control-Allow-Methods", "*"},
                                   {"Access-Control-Allow-Headers", "*, Authorization"}},
                       .header_count = 2};
    return true;
}

static bool reply_with_body(struct request *request, const struct reply_body *body)
{
    reply_start(&request->reply, 200, output_forms[OUTPUT_JSON].media_type, body);
    return true;
}

static bool reply_with_document(struct request *request, describer *describe)
{
    struct reply_body body = {.arena = &request->arena};
    return describe(request->server->engine, request->question.graph_name, &body) &&
           reply_with_body(request, &body);
}

static bool answer_graphs(struct request *request)
{
    return reply_with_document(request, describe_graphs);
}

static bool answer_algorithms(struct request *request)
{
    return reply_with_document(request, describe_algorithms);
}

static bool answer_info(struct request *request)
{
    return reply_with_document(request, describe_engine);
}

static bool answer_openapi(struct request *request);

static const struct route_entry routes[] = {
    {"POST", "/label", .operation = &label_operation},
    {"POST", "/bfs", .operation = &bfs_operation},
    {"GET", "/graphs", .answer = answer_graphs},
    {"GET", "/graphs/{name}", .answer = answer_graph},
    {"PUT", "/graphs/{name}", .operation = &put_operation},
    {"GET", "/graphs/{name}/edges", .operation = &export_operation},
    {"POST", "/graphs/{name}/edges", .operation = &append_operation},
    {"POST", "/graphs/{name}/remove", .operation = &remove_operation},
    {"DELETE", "/graphs/{name}", .answer = delete_graph},
    {"GET", "/algorithms", .answer = answer_algorithms},
    {"GET", "/info", .answer = answer_info},
    {"GET", "/openapi.json", .answer = answer_openapi},
    {"GET", "/metrics", .answer = answer_metrics},
    {"GET", "/healthz", answer_health, .access = OPEN_TO_ALL},
    {"GET", "/readyz", answer_readiness, .access = OPEN_TO_ALL},
    {"GET", "/", answer_page, .access = OPEN_TO_ALL},
    {0},
};

static bool answer_openapi(struct request *request)
{
    cJSON *document = openapi_begin();
    for (const struct route_entry *route = routes; document && route->path; route++)
        if (route->operation)
            openapi_add_options(document, route->method, route->path, route->operation->scope);
    struct reply_body body = {.arena = &request->arena};
    return print_document(document, &body) && reply_with_body(request, &body);
}

// Sets `name_size` to the length of what stands for {name}, or 0 if the route has none.
static bool matches_path(const struct route_entry *route, const char *path, size_t *name_size)
{
    *name_size = 0;
    if (route->answer == answer_page)
        return find_page_file(path);
    const char *hole = strstr(route->path, "{name}");
    if (!hole)
        return !strcmp(route->path, path);
    const char *tail = hole + strlen("{name}");
    size_t head = (size_t)(hole - route->path), fixed = head + strlen(tail);
    if (strlen(path) <= fixed)
        return false;
    *name_size = strlen(path) - fixed;
    return !strncmp(route->path, path, head) && strcspn(path + head, "/") == *name_size &&
           !strcmp(path + head + *name_size, tail);
}

// Takes the route if it is the request's. If only its path is, notes its method for a 405.
static bool try_route(struct request *request, struct route_entry route)
{
    const struct request_head *head = &request->head;
    size_t name_size = 0;
    if (!matches_path(&route, head->path, &name_size))
        return false;
    if (strcmp(route.method, strcmp(head->method, "HEAD") ? head->method : "GET")) {
        char *allowed = request->allowed_methods;
        size_t used = strlen(allowed);
        snprintf(allowed + used, sizeof request->allowed_methods - used, "%s%s", used ? ", " : "",
                 strcmp(route.method, "GET") ? route.method : "GET, HEAD");
        return false;
    }
    request->route = route;
    request->question.operation = route.operation;
    if (name_size) {
        snprintf(request->graph_name, sizeof request->graph_name, "%.*s", (int)name_size,
                 head->path + strcspn(route.path, "{"));
        request->question.graph_name = request->graph_name;
    }
    return true;
}

bool route_find(struct request *request)
{
    const struct request_head *head = &request->head;
    if (request->shares_reply && !strcmp(head->method, "OPTIONS")) {
        request->route =
            (struct route_entry){"OPTIONS", "*", answer_preflight, .access = OPEN_TO_ALL};
        return true;
    }
    for (const struct route_entry *route = routes; route->path; route++)
        if (try_route(request, *route))
            return true;
    if (*request->allowed_methods)
        return failure_set(&request->failure, FAILURE_METHOD, "%.100s takes %s, not %.20s.",
                           head->path, request->allowed_methods, head->method);
    return failure_set(&request->failure, FAILURE_NO_ROUTE,
                       "There is no route %.100s. The main ones are POST /label and POST /bfs, and "
                       "/openapi.json lists them all.",
                       head->path);
}
