#include "api/core/plan/operations.h"

#include <string.h>

#include "api/core/options/option_table.h"
#include "api/core/plan/graphs.h"
#include "api/core/plan/query.h"

const struct operation label_operation = {"label", ON_LABEL, false, plan_label, query_run};
const struct operation bfs_operation = {"bfs", ON_BFS, false, plan_bfs, query_run};
const struct operation put_operation = {"put_graph", ON_PUT, false, graphs_plan, graphs_put};
const struct operation append_operation = {"append_edges", ON_PUT, true, graphs_plan,
                                           graphs_append};

const struct operation *operation_named(const char *name)
{
    static const struct operation *const all[] = {&label_operation, &bfs_operation, &put_operation,
                                                  &append_operation, NULL};
    const struct operation *const *operation = all;
    while (*operation && strcmp((*operation)->name, name) != 0)
        operation++;
    return *operation;
}
