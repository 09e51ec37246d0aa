#include "api/resident/registry.h"

#include <inttypes.h>
#include <string.h>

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
    if (ids->kind == IDS_STRING && count > 0) {
        ids->text = copy_into(arena, ids->text, ids->offsets[count]);
        ids->offsets = copy_into(arena, ids->offsets, (count + 1) * sizeof *ids->offsets);
        return ids->text && ids->offsets;
    }
    return true;
}

// Moves a graph out of its request's memory. NULL if the budget has no room.
static struct named_graph *copy_graph(struct registry *registry, const char *name,
                                      const struct named_graph *graph)
{
    struct failure ignored = {0};
    struct arena memory = {.budget = registry->budget, .failure = &ignored};
    bool in_host_memory = gpu_describe(registry->device)->shares_host_memory;
    struct named_graph *copy = copy_into(&memory, graph, sizeof *graph);
    const char *name_copy = copy_into(&memory, name, strlen(name) + 1);
    if (!copy || !name_copy || !copy_ids(&memory, &copy->input.ids) ||
        !arena_charge(&memory, in_host_memory ? resident_graph_bytes(graph->resident) : 0)) {
        arena_release(&memory);
        return NULL;
    }
    memory.failure = NULL;
    copy->input.graph.ends = NULL;
    copy->name = name_copy;
    copy->memory = memory;
    return copy;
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

static void unlist(struct registry *registry, struct named_graph **link)
{
    registry->host_bytes -= (*link)->memory.charged;
    *link = (*link)->next;
}

// Resident graphs may take half of the budget. With all of it they would leave every request,
// even a query on one of them, a 429 that waiting cannot cure.
static bool list_graph(struct registry *registry, struct named_graph *graph, bool *replaced)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph **link = link_to(registry, graph->name);
    struct named_graph *old = named(*link, graph->name);
    uint64_t others = registry->host_bytes - (old ? old->memory.charged : 0);
    bool fits = others + graph->memory.charged <= registry->budget->limit / 2;
    if (fits) {
        if (old)
            unlist(registry, link);
        graph->holders = 2;
        graph->next = *link;
        *link = graph;
        registry->host_bytes += graph->memory.charged;
    }
    pthread_mutex_unlock(&registry->lock);
    *replaced = fits && old;
    if (*replaced)
        registry_release(registry, old);
    return fits;
}

struct named_graph *registry_put(struct registry *registry, const char *name,
                                 const struct named_graph *graph, bool *replaced,
                                 struct failure *failure)
{
    struct named_graph *copy = copy_graph(registry, name, graph);
    if (copy && list_graph(registry, copy, replaced))
        return copy;
    if (copy)
        destroy_graph(registry, copy);
    else
        resident_graph_destroy(registry->device, graph->resident);
    failure_caused(
        failure, FAILURE_DEVICE_FULL, CAUSE_MEMORY_LIMIT,
        "There is no host memory to keep this graph: resident graphs may take half of the %" PRIu64
        " bytes that requests may use. Delete one.",
        registry->budget->limit);
    return NULL;
}

static bool no_such_graph(const char *name, struct failure *failure)
{
    return failure_set(
        failure, FAILURE_NO_GRAPH,
        "There is no resident graph \"%.140s\". GET /graphs lists them. None outlasts a "
        "restart, so PUT it again.",
        name);
}

struct named_graph *registry_hold(struct registry *registry, const char *name,
                                  struct failure *failure)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph *graph = named(*link_to(registry, name), name);
    if (graph)
        graph->holders++;
    pthread_mutex_unlock(&registry->lock);
    if (!graph)
        no_such_graph(name, failure);
    return graph;
}

void registry_release(struct registry *registry, struct named_graph *graph)
{
    pthread_mutex_lock(&registry->lock);
    bool last = --graph->holders == 0;
    pthread_mutex_unlock(&registry->lock);
    if (last)
        destroy_graph(registry, graph);
}

bool registry_delete(struct registry *registry, const char *name, struct failure *failure)
{
    pthread_mutex_lock(&registry->lock);
    struct named_graph **link = link_to(registry, name);
    struct named_graph *graph = named(*link, name);
    if (graph)
        unlist(registry, link);
    pthread_mutex_unlock(&registry->lock);
    if (!graph)
        return no_such_graph(name, failure);
    registry_release(registry, graph);
    return true;
}

void registry_each(struct registry *registry,
                   void (*visit)(void *context, const struct named_graph *graph), void *context)
{
    pthread_mutex_lock(&registry->lock);
    for (const struct named_graph *graph = registry->graphs; graph; graph = graph->next)
        visit(context, graph);
    pthread_mutex_unlock(&registry->lock);
}
