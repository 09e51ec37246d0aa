#include "api/core/resident/registry.h"

#include <inttypes.h>
#include <string.h>

// A graph's history grows by a version with each write, up to this many or this share of the
// budget.
enum { MOST_VERSIONS = 1 << 16, BUDGET_FOR_EACH_VERSION = 32 << 10 };
enum { SPARE_VERSIONS = 16 }; // for writes that are listed while this one is being copied

void registry_open(struct registry *registry, struct gpu_device *device, struct budget *budget)
{
    *registry = (struct registry){.device = device, .budget = budget};
    pthread_mutex_init(&registry->lock, NULL);
}

static void destroy_graph(struct registry *registry, struct named_graph *graph)
{
    struct arena memory = graph->memory;
    resident_graph_destroy(registry->device, graph->resident);
    arena_release(&memory);
}

void registry_close(struct registry *registry)
{
    while (registry->graphs) {
        struct named_graph *graph = registry->graphs;
        registry->graphs = graph->next;
        destroy_graph(registry, graph);
    }
    pthread_mutex_destroy(&registry->lock);
}

// Such a name needs no escaping in a URL, a header or a log.
bool check_graph_name(const char *name, struct failure *failure)
{
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (size > 0 && size <= MAX_GRAPH_NAME && !name[size] && name[0] != '.')
        return true;
    return failure_set(
        failure, FAILURE_BAD_OPTION,
        "\"%.140s\" cannot be a graph's name. Use 1 to %d letters, digits, '_', '-' and "
        "'.', not starting with '.'.",
        name, MAX_GRAPH_NAME);
}

static void *copy_into(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

static bool copy_ids(struct arena *arena, struct vertex_ids *ids)
{
    size_t count = ids->count;
    if (ids->kind == IDS_INTEGER) {
        ids->integers = copy_into(arena, ids->integers, count * sizeof *ids->integers);
        return ids->integers != NULL;
    }
    if (ids->kind == IDS_STRING && ids->offsets) {
        ids->text = copy_into(arena, ids->text, ids->offsets[count]);
        ids->offsets = copy_into(arena, ids->offsets, (count + 1) * sizeof *ids->offsets);
        return ids->text && ids->offsets;
    }
    return true;
}

// The link to the graph of that name, or to where it would go.
static struct named_graph **link_to(struct registry *registry, const char *name)
{
    struct named_graph **link = &registry->graphs;
    while (*link && strcmp((*link)->name, name) < 0)
        link = &(*link)->next;
    return link;
}

static struct named_graph *named(struct named_graph *graph, const char *name)
{
    return graph && strcmp(graph->name, name) == 0 ? graph : NULL;
}

static size_t room_for_versions(struct registry *registry, const char *name)
{
    pthread_mutex_lock(&registry->lock);
    const struct named_graph *old = named(*link_to(registry, name), name);
    uint64_t room = SPARE_VERSIONS + (old ? old->history.count : 0);
    pthread_mutex_unlock(&registry->lock);
    uint64_t most = registry->budget->limit / BUDGET_FOR_EACH_VERSION;
    most = most < 1 ? 1 : most > MOST_VERSIONS ? MOST_VERSIONS : most;
    return room < most ? room : most;
}

// Moves a graph out of its request's memory. On NULL, `failure` says why the budget has no room.
static struct named_graph *copy_graph(struct registry *registry, const char *name,
                                      const struct named_graph *graph, const struct arena *request,
                                      struct failure *failure)
{
    struct arena memory = {.budget = registry->budget,
                           .failure = failure,
                           .watch = request->watch,
                           .patient = request->patient};
    bool in_host_memory = gpu_describe(registry->device)->shares_host_memory;
    struct named_graph *copy = copy_into(&memory, graph, sizeof *graph);
    const char *name_copy = copy_into(&memory, name, strlen(name) + 1);
    struct version_history history = {.room = room_for_versions(registry, name)};
    history.hashes = arena_alloc(&memory, history.room * sizeof *history.hashes);
    if (!copy || !name_copy || !history.hashes || !copy_ids(&memory, &copy->input.ids) ||
        !arena_charge(&memory, in_host_memory ? resident_graph_bytes(graph->resident) : 0)) {
        arena_release(&memory);
        return NULL;
    }
    arena_make_resident(&memory);
    memory.failure = NULL;
    memory.watch = NULL;
    memory.patient = false;
    const struct device_graph *kept = &graph->resident->graph;
    copy->input.graph = (struct graph){.directed = kept->directed,
                                       .is_matrix = graph->input.graph.is_matrix,
                                       .is_records = graph->input.graph.is_records,
                                       .vertex_count = kept->vertex_count,
                                       .edge_count = kept->edge_count};
    copy->name = name_copy;
    copy->history = history;
    copy->memory = memory;
    return copy;
}

static void unlist(struct registry *registry, struct named_graph **link)
{
    registry->host_bytes -= (*link)->memory.charged;
    registry->count--;
    *link = (*link)->next;
}

static bool refuse_for_memory(const struct registry *registry, struct failure *failure)
{
    return failure_caused(
        failure, FAILURE_DEVICE_FULL, CAUSE_MEMORY_LIMIT,
        "There is no host memory to keep this graph: resident graphs may take half of the %" PRIu64
        " bytes that requests may use. Delete one.",
        registry->budget->limit);
}

// Resident graphs may take half of the budget. With all of it they would leave every request,
// even a query on one of them, a 429 that waiting cannot cure.
static bool check_room(const struct registry *registry, const struct named_graph *graph,
                       const struct named_graph *old, uint64_t max_graphs, struct failure *failure)
{
    if (!old && registry->count >= max_graphs)
        return failure_caused(failure, FAILURE_DEVICE_FULL, CAUSE_RESIDENT_GRAPHS,
                              "There are %" PRIu64
                              " resident graphs, which is the limit. Delete one, or replace one.",
                              registry->count);
    uint64_t others = registry->host_bytes - (old ? old->memory.charged : 0);
    return others + graph->memory.charged <= registry->budget->limit / 2 ||
           refuse_for_memory(registry, failure);
}

static enum put_outcome list_graph(struct registry *registry, struct named_graph *graph,
                                   struct listing_rule rule, struct failure *failure)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph **link = link_to(registry, graph->name);
    struct named_graph *old = named(*link, graph->name);
    enum put_outcome outcome = old ? PUT_REPLACED : PUT_CREATED;
    if (rule.successor_of && old != rule.successor_of) {
        outcome = PUT_OUTDATED;
    } else if (!check_condition(rule.condition, graph->name, old ? &old->version : NULL, failure) ||
               !check_room(registry, graph, old, rule.max_graphs, failure)) {
        outcome = PUT_FAILED;
    } else {
        history_continue(&graph->history, old ? &old->history : NULL, &graph->version);
        if (old)
            unlist(registry, link);
        graph->holders = 2;
        graph->next = *link;
        *link = graph;
        registry->count++;
        registry->host_bytes += graph->memory.charged;
    }
    pthread_mutex_unlock(&registry->lock);
    if (outcome == PUT_REPLACED)
        registry_release(registry, old);
    return outcome;
}

enum put_outcome registry_put(struct registry *registry, const char *name,
                              const struct named_graph *graph, struct listing_rule rule,
                              struct named_graph **listed, struct arena *request)
{
    struct failure *failure = request->failure, lack = {0};
    struct named_graph *copy = copy_graph(registry, name, graph, request, &lack);
    if (!copy) {
        resident_graph_destroy(registry->device, graph->resident);
        if (lack.kind == FAILURE_TOO_LARGE || lack.kind == FAILURE_DEVICE_FULL)
            refuse_for_memory(registry, failure);
        else
            *failure = lack;
        return PUT_FAILED;
    }
    enum put_outcome outcome = list_graph(registry, copy, rule, failure);
    if (outcome == PUT_CREATED || outcome == PUT_REPLACED)
        *listed = copy;
    else
        destroy_graph(registry, copy);
    return outcome;
}

static bool no_such_graph(const char *name, struct failure *failure)
{
    return failure_set(
        failure, FAILURE_NO_GRAPH,
        "There is no resident graph \"%.140s\". GET /graphs lists them. None outlasts a "
        "restart, so PUT it again.",
        name);
}

static bool refuse_as_stale(const struct named_graph *graph, const char *version,
                            struct failure *failure)
{
    return failure_set(
        failure, FAILURE_STALE_GRAPH,
        "The graph `%s` has the version %s, and has never had \"%.60s\" here, or not "
        "lately. Ask another replica, or PUT the graph again.",
        graph->name, graph->version.text, version);
}

struct named_graph *registry_hold(struct registry *registry, const char *name, const char *version,
                                  struct failure *failure)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph *graph = named(*link_to(registry, name), name);
    bool is_held = graph ? !version || history_recall(&graph->history, version) ||
                               refuse_as_stale(graph, version, failure)
                         : no_such_graph(name, failure);
    if (is_held)
        graph->holders++;
    pthread_mutex_unlock(&registry->lock);
    return is_held ? graph : NULL;
}

void registry_release(struct registry *registry, struct named_graph *graph)
{
    pthread_mutex_lock(&registry->lock);
    bool last = --graph->holders == 0;
    pthread_mutex_unlock(&registry->lock);
    if (last)
        destroy_graph(registry, graph);
}

bool registry_delete_if(struct registry *registry, const char *name,
                        struct graph_condition condition, struct failure *failure)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph **link = link_to(registry, name);
    struct named_graph *graph = named(*link, name);
    bool is_deleted = graph && check_condition(condition, name, &graph->version, failure);
    if (is_deleted)
        unlist(registry, link);
    pthread_mutex_unlock(&registry->lock);
    if (is_deleted)
        registry_release(registry, graph);
    return graph ? is_deleted : no_such_graph(name, failure);
}

void registry_each(struct registry *registry,
                   void (*visit)(void *context, const struct named_graph *graph), void *context)
{
    pthread_mutex_lock(&registry->lock);
    for (const struct named_graph *graph = registry->graphs; graph; graph = graph->next)
        visit(context, graph);
    pthread_mutex_unlock(&registry->lock);
}
