#include "api/core/plan/graphs.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/core/call/load.h"
#include "pipelines/jobs/edit/edit.h"

bool graphs_plan_write(struct call *call)
{
    return call->input.kind != INPUT_IMAGE ||
           failure_set(
               call->arena->failure, FAILURE_IMPOSSIBLE,
               "Only a graph can be resident, and this `%s` body was read as an image. If it "
               "is an array of edges, give input=graph.",
               call->input.format);
}

static struct graph_edit work_on(struct call *call, const struct named_graph *graph)
{
    return (struct graph_edit){call->engine->device, call->arena, &call->device_timing,
                               &graph->resident->graph, .ids = &graph->input.ids};
}

// Indexes the graph, which takes over `loaded`, gives it its version, and lists it in the place of
// `old`, or if that is NULL, of any.
static enum put_outcome keep(struct call *call, struct named_graph graph,
                             struct gpu_persistent *loaded, const struct named_graph *old)
{
    struct registry *registry = &call->engine->registry;
    struct gpu_timing timing = {0};
    graph.resident =
        resident_graph_create(registry->device, &graph.input.graph, loaded, call->arena, &timing);
    add_device_timing(&call->device_timing, &timing);
    if (!graph.resident)
        return PUT_FAILED;
    struct graph_edit work = work_on(call, &graph);
    struct edge_digest digest;
    if (!digest_edges(&work, &digest)) {
        resident_graph_destroy(registry->device, graph.resident);
        return PUT_FAILED;
    }
    graph.version = version_of_graph(&graph.input, work.graph, &digest, graph.version.removals);
    if (!old && call->options.version)
        version_resume(&graph.version, call->options.version);
    struct listing_rule rule = {call->engine->settings.limits.max_graphs, old, call->condition};
    return registry_put(registry, call->graph_name, &graph, rule, &call->held, call->arena);
}

bool graphs_put(struct call *call)
{
    struct named_graph graph = {.input = call->input, .direction_given = call->direction_given};
    enum put_outcome outcome = keep(call, graph, &call->loaded.memory, NULL);
    call->created = outcome == PUT_CREATED;
    return outcome != PUT_FAILED;
}

static bool check_body_suits_graph(struct call *call, const struct named_graph *old)
{
    const struct input *has = &old->input, *body = &call->input;
    if (body->graph.is_records)
        return inapplicable(call,
                            "A resident graph does not keep the values that link its records, so "
                            "`link_by` cannot change one. PUT all the records anew.");
    if (call->direction_given && body->graph.directed != has->graph.directed)
        return inapplicable(call,
                            "The graph `%s` is %s, and only a PUT can change that. Leave "
                            "`directed` out.",
                            old->name, has->graph.directed ? "directed" : "not directed");
    return !has->graph.directed || !body->graph.is_matrix || body->graph.directed ||
           failure_set(call->arena->failure, FAILURE_AMBIGUOUS,
                       "The graph `%s` is directed, and this `%s` body is not. Give "
                       "directed=true to read it as the graph's edges are.",
                       old->name, body->format);
}

static bool check_same_keys(struct call *call, const struct graph_edit *edit)
{
    const struct vertex_ids *has = edit->ids, *body = edit->body_ids;
    return has->count == 0 || body->count == 0 ||
           (has->key_parts == body->key_parts && has->traits.sided == body->traits.sided) ||
           inapplicable(call,
                        "The ids of this body and of the graph `%s` are keys of different "
                        "kinds. Give the same `source_columns`, `target_columns` and `bipartite` "
                        "as when you PUT it.",
                        call->graph_name);
}

// An id comes back with the type that it went in with, unless the caller says otherwise.
static bool check_types_stay(struct call *call, const struct graph_edit *edit)
{
    const struct vertex_ids *has = edit->ids, *body = edit->body_ids;
    if (has->count == 0)
        return true;
    for (unsigned side = 0; side < 2; side++)
        if (body->count > 0 && body->traits.text_parts[side] & ~has->traits.text_parts[side])
            return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                               "A part of the keys of the graph `%s` is integers, and in this body "
                               "it is text. Send integers, or PUT the graph anew with ids=string.",
                               call->graph_name);
    return has->kind == IDS_STRING || body->kind != IDS_STRING ||
           option_given(&call->options, OPTION_IDS) ||
           failure_set(call->arena->failure, FAILURE_AMBIGUOUS,
                       "The ids of the graph `%s` are integers, and this body's are text. Send "
                       "integers, or give ids=string to make all of the graph's ids text.",
                       call->graph_name);
}

// Fills `edited` from the graph and the body. It may change `next`, which starts as the graph is.
typedef bool editor(struct call *call, const struct graph_edit *edit, struct loaded_graph *edited,
                    struct named_graph *next);

// Builds a new graph beside `old`, which running queries thus keep.
static enum put_outcome succeed(struct call *call, const struct named_graph *old, editor *apply)
{
    struct graph_edit edit = work_on(call, old);
    edit.body = &call->input.graph;
    edit.body_ids = &call->input.ids;
    struct named_graph next = *old;
    struct loaded_graph edited = {0};
    enum put_outcome outcome = PUT_FAILED;
    if (check_condition(call->condition, old->name, &old->version, call->arena->failure) &&
        check_body_suits_graph(call, old) && apply(call, &edit, &edited, &next)) {
        next.input.graph.loaded = &edited.graph;
        next.input.ids = edited.ids;
        outcome = keep(call, next, &edited.memory, old);
    }
    gpu_persistent_release(call->engine->device, &edited.memory);
    return outcome;
}

static bool edit_graph(struct call *call, editor *apply)
{
    struct registry *registry = &call->engine->registry;
    enum put_outcome outcome = PUT_OUTDATED;
    while (outcome == PUT_OUTDATED) { // another request changed the graph meanwhile
        struct named_graph *old =
            registry_hold(registry, call->graph_name, NULL, call->arena->failure);
        if (!old)
            return false;
        outcome = succeed(call, old, apply);
        registry_release(registry, old);
    }
    return outcome != PUT_FAILED;
}

static bool add_body(struct call *call, const struct graph_edit *edit, struct loaded_graph *edited,
                     struct named_graph *next)
{
    const struct limits *limits = &call->engine->settings.limits;
    uint64_t edges = (uint64_t)edit->graph->edge_count + edit->body->edge_count;
    if (edges > limits->max_edges)
        return failure_caused(call->arena->failure, FAILURE_TOO_LARGE, CAUSE_EDGE_LIMIT,
                              "The graph would have %" PRIu64 " edges, and the limit is %" PRIu64
                              ".",
                              edges, limits->max_edges);
    if (edit->graph->edge_count == 0)
        next->input.graph.is_matrix = edit->body->is_matrix;
    return check_same_keys(call, edit) && check_types_stay(call, edit) &&
           join_graphs(edit, limits->max_vertices, edited);
}

bool graphs_append(struct call *call)
{
    return edit_graph(call, add_body);
}

bool graphs_plan_removal(struct call *call)
{
    const struct graph_columns *columns = call->input.graph.columns;
    if (call->input.kind != INPUT_GRAPH || !columns || call->input.graph.is_records)
        return graphs_plan_write(call);
    if (columns->implies_vertices)
        return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                           "This body has an id that is not the end of an edge, as in a row with "
                           "one end missing. List the vertices to remove in `vertices`.");
    for (size_t i = 0; columns->holds_positions && i < columns->chunk_count; i++)
        if (columns->chunks[i].layout == CHUNK_VERTICES)
            return inapplicable(call, "A removal takes `vertices` or `num_vertices`, not both.");
    return true;
}

struct id_text {
    char text[104];
};

static struct id_text text_of_id(const struct vertex_ids *ids, uint32_t position)
{
    struct id_text id;
    if (ids->kind == IDS_STRING) {
        uint64_t start = ids->offsets[position], size = ids->offsets[position + 1] - start;
        snprintf(id.text, sizeof id.text, "\"%.*s\"", size < 100 ? (int)size : 100,
                 ids->text + start);
    } else if (ids->is_unsigned) {
        snprintf(id.text, sizeof id.text, "%" PRIu64, (uint64_t)ids->integers[position]);
    } else {
        snprintf(id.text, sizeof id.text, "%" PRId64,
                 ids->kind == IDS_RANGE ? ids->first + position : ids->integers[position]);
    }
    return id;
}

static bool check_all_were_found(struct call *call, const struct absentees *absent)
{
    static const char advice[] = "Nothing was removed. skip_missing=true passes over such ones.";
    const struct vertex_ids *ids = &call->input.ids;
    if (absent->has_vertex)
        return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                           "The graph `%s` has no vertex %s. %s", call->graph_name,
                           text_of_id(ids, absent->vertex).text, advice);
    return !absent->has_edge || failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                                            "The graph `%s` has no edge from %s to %s. %s",
                                            call->graph_name, text_of_id(ids, absent->ends[0]).text,
                                            text_of_id(ids, absent->ends[1]).text, advice);
}

static bool refuse_for_records(struct call *call, const char *name, const char *consequence)
{
    return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                       "The graph `%s` was put with `link_by`, and has only as many edges as join "
                       "its records, so %s. Use the table of records instead.",
                       name, consequence);
}

static bool take_body_out(struct call *call, const struct graph_edit *edit,
                          struct loaded_graph *edited, struct named_graph *next)
{
    if (next->input.graph.is_records)
        return refuse_for_records(call, next->name, "a removal could split a cluster");
    // Vertices alone may be written as replies write them: as text, and with their side.
    if (edit->body->edge_count > 0 && !check_same_keys(call, edit))
        return false;
    struct absentees absent = {0};
    if (!remove_from_graph(edit, edited, &absent) ||
        !(call->options.skip_missing || check_all_were_found(call, &absent)))
        return false;
    uint32_t vertices = edit->graph->vertex_count - edited->graph.vertex_count;
    uint32_t edges = edit->graph->edge_count - edited->graph.edge_count;
    next->version.removals += vertices > 0 || edges > 0;
    call->result.scalar_count = 0; // those of a try on an outdated graph
    result_add_scalar(&call->result, "removed_vertices", vertices);
    result_add_scalar(&call->result, "removed_edges", edges);
    return true;
}

bool graphs_remove(struct call *call)
{
    return edit_graph(call, take_body_out);
}

bool graphs_plan_export(struct call *call)
{
    enum output form = call->options.output;
    call->fields = FIELD_EDGES;
    if (call->input.graph.is_records)
        return refuse_for_records(call, call->held->name, "they are not the links between them");
    return form == OUTPUT_JSON || form == OUTPUT_CSV || form == OUTPUT_NPZ ||
           form == OUTPUT_COLUMNS ||
           inapplicable(call, "A graph's edges come with output=json, csv, npz or columns.");
}

bool graphs_export(struct call *call)
{
    struct graph_edit work = work_on(call, call->held);
    return list_edges(&work, call->job.search.as_rows, &call->result);
}
