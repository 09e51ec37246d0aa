#include "api/exchange/export.h"

#include <math.h>

#include "api/formats/encode/printer.h"

// A key's text is a JSON list already.
static void print_vertex(struct printer *printer, const struct vertex_ids *ids,
                         const struct array *list, uint64_t row)
{
    uint32_t position = ((const uint32_t *)list->data)[row];
    if (ids->kind != IDS_STRING) {
        print_integer_id(printer, ids, position);
        return;
    }
    const char *text = ids->text + ids->offsets[position];
    size_t size = ids->offsets[position + 1] - ids->offsets[position];
    if (ids->key_parts)
        print_bytes(printer, text, size);
    else
        print_json_bytes(printer, text, size);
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
    print_text(&printer, ",\"vertices\":[");
    for (uint64_t row = 0; row < lone->shape[0] && !printer.failed; row++) {
        if (row > 0)
            print_char(&printer, ',');
        print_vertex(&printer, ids, lone, row);
    }
    print_text(&printer, "],\"edges\":[");
    for (uint64_t row = 0; row < sources->shape[0] && !printer.failed; row++) {
        if (row > 0)
            print_char(&printer, ',');
        print_char(&printer, '[');
        print_vertex(&printer, ids, sources, row);
        print_char(&printer, ',');
        print_vertex(&printer, ids, targets, row);
        if (weights)
            print_weight(&printer, weights, row);
        print_char(&printer, ']');
    }
    print_text(&printer, "]}\n");
    return printer_finish(&printer);
}
