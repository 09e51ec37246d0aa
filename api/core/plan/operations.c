#include "api/core/plan/operations.h"

#include <string.h>

#include "api/core/options/option_table.h"
#include "api/core/plan/graphs.h"
#include "api/core/plan/query.h"

const struct operation label_operation = {"label", ON_LABEL, false, plan_label, query_run};
const struct operation bfs_operation = {"bfs", ON_BFS, false, plan_bfs, query_run};
const struct operation put_operation = {"put_graph", ON_PUT, false, graphs_plan_write, graphs_put};
const struct operation append_operation = {"append_edges", ON_PUT, true, graphs_plan_write,
                                           graphs_append};
const struct operation remove_operation = {"remove_edges", ON_REMOVE, true, graphs_plan_removal,
                                           graphs_remove};
const struct operation export_operation = {"get_edges", ON_EXPORT, false, graphs_plan_export,
                                           graphs_export};

const struct operation *operation_named(const char *name)
{
    static const struct operation *const all[] = {&label_operation,
                                                  &bfs_operation,
                                                  &put_operation,
                                                  &append_operation,
                                                  &remove_operation,
                                                  &export_operation,
                                                  NULL};
    const struct operation *const *operation = all;
    while (*operation && strcmp((*operation)->name, name) != 0)
        operation++;
    return *operation;
}
