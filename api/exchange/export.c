#include "api/exchange/export.h"

#include <math.h>
#include <string.h>

#include "api/formats/encode/printer.h"

static uint32_t position_at(const struct array *list, uint64_t row)
{
    return ((const uint32_t *)list->data)[row];
}

// A key's text is a JSON list already. A bipartite graph's start with their side, as "[0," or
// "[1,", which a reader takes from the end of the edge that they are at.
static void print_vertex(struct printer *printer, const struct vertex_ids *ids, uint32_t position)
{
    if (ids->kind != IDS_STRING) {
        print_integer_id(printer, ids, position);
        return;
    }
    const char *text = ids->text + ids->offsets[position];
    size_t size = ids->offsets[position + 1] - ids->offsets[position], side = strlen("[0,");
    if (!ids->key_parts) {
        print_json_bytes(printer, text, size);
    } else if (!ids->traits.sided) {
        print_bytes(printer, text, size);
    } else if (ids->key_parts == 2) {
        print_bytes(printer, text + side, size - side - 1);
    } else {
        print_char(printer, '[');
        print_bytes(printer, text + side, size - side);
    }
}

static void print_vertices(struct printer *printer, const struct vertex_ids *ids,
                           const struct array *list)
{
    print_text(printer, ",\"vertices\":[");
    for (uint64_t row = 0; row < list->shape[0] && !printer->failed; row++) {
        if (row > 0)
            print_char(printer, ',');
        print_vertex(printer, ids, position_at(list, row));
    }
    print_char(printer, ']');
}

// In a bipartite graph, a vertex with no edge is written as an edge that lacks its other end.
static void print_half_edge(struct printer *printer, const struct vertex_ids *ids,
                            uint32_t position)
{
    bool is_source = ids->text[ids->offsets[position] + 1] == '0';
    print_text(printer, is_source ? "[" : "[null,");
    print_vertex(printer, ids, position);
    print_text(printer, is_source ? ",null]" : "]");
}

static void print_weight(struct printer *printer, const struct array *weights, uint64_t row)
{
    print_char(printer, ',');
    if (isnan(dtype_load(weights->dtype, weights->data, row)))
        print_text(printer, "null");
    else
        printer->at = digits_of_element(printer_room(printer), weights->dtype, weights->data, row);
}

// What a reader could not tell from the lists.
static void print_options(struct printer *printer, const struct call *call,
                          const struct array *weights)
{
    const struct input *input = &call->input;
    print_text(printer, input->graph.directed ? ",\"directed\":true" : ",\"directed\":false");
    if (input->ids.kind == IDS_STRING && !input->ids.key_parts)
        print_text(printer, ",\"ids\":\"string\"");
    if (input->ids.traits.sided)
        print_text(printer, ",\"bipartite\":true");
    if (input->graph.is_matrix)
        print_text(printer, ",\"multigraph\":false");
    if (weights && weights->dtype == DTYPE_FLOAT32)
        print_text(printer, ",\"dtype\":\"float32\"");
}

bool write_exported_graph(const struct call *call, struct reply_body *body)
{
    const struct vertex_ids *ids = &call->input.ids;
    const struct array *lone = result_find_array(&call->result, "vertices");
    const struct array *sources = result_find_array(&call->result, "source");
    const struct array *targets = result_find_array(&call->result, "target");
    const struct array *weights = result_find_array(&call->result, "weight");
    struct printer printer = {.body = body};
    print_text(&printer, "{\"version\":");
    print_json_string(&printer, call->held->version.text);
    print_options(&printer, call, weights);
    uint64_t edge_count = sources->shape[0], half_edges = ids->traits.sided ? lone->shape[0] : 0;
    if (!ids->traits.sided)
        print_vertices(&printer, ids, lone);
    print_text(&printer, ",\"edges\":[");
    for (uint64_t row = 0; row < edge_count + half_edges && !printer.failed; row++) {
        if (row > 0)
            print_char(&printer, ',');
        if (row >= edge_count) {
            print_half_edge(&printer, ids, position_at(lone, row - edge_count));
            continue;
        }
        print_char(&printer, '[');
        print_vertex(&printer, ids, position_at(sources, row));
        print_char(&printer, ',');
        print_vertex(&printer, ids, position_at(targets, row));
        if (weights)
            print_weight(&printer, weights, row);
        print_char(&printer, ']');
    }
    print_text(&printer, "]}\n");
    return printer_finish(&printer);
}
