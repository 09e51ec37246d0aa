#include "api/core/options/option_table.h"
#include "api/core/plan/graphs.h"
#include "api/core/plan/query.h"
#include "server/daemon/describe/describe.h"

static bool answer_algorithms(struct engine *engine, const struct api_request *request,
                              struct arena *arena, struct api_reply *reply)
{
    (void)engine, (void)request;
    return describe_algorithms(arena, reply);
}

static bool answer_info(struct engine *engine, const struct api_request *request,
                        struct arena *arena, struct api_reply *reply)
{
    (void)request;
    return describe_engine(engine, arena, reply);
}

static bool answer_openapi(struct engine *engine, const struct api_request *request,
                           struct arena *arena, struct api_reply *reply)
{
    (void)engine, (void)request;
    return describe_routes(route_table, arena, reply);
}

const struct route route_table[] = {
    {"POST", "/label", NULL, ON_LABEL, plan_label, query_execute, query_summarise},
    {"POST", "/bfs", NULL, ON_BFS, plan_bfs, query_execute, query_summarise},
    {"GET", "/graphs", .answer = graphs_list},
    {"GET", "/graphs/{name}", .answer = graphs_get},
    {"PUT", "/graphs/{name}", NULL, ON_PUT, graphs_plan_put, graphs_put, graphs_summarise},
    {"POST", "/graphs/{name}/edges", NULL, ON_PUT, graphs_plan_append, graphs_append,
     graphs_summarise},
    {"DELETE", "/graphs/{name}", .answer = graphs_delete},
    {"GET", "/algorithms", .answer = answer_algorithms},
    {"GET", "/info", .answer = answer_info},
    {"GET", "/openapi.json", .answer = answer_openapi},
    {0},
};
