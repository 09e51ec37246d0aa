// Writes the answer of an exchange that has run, in its form.
#include "api/core/options/option_table.h"
#include "api/exchange/export.h"
#include "api/exchange/summary.h"

// In binary forms too, `path` and `first_vertex` are ids. Only `predecessors` stays as positions,
// since it is meant for indexing the other per-vertex arrays.
static bool turn_lists_into_ids(const struct encoding *encoding, struct result *result)
{
    if (!encoding->ids || encoding->ids->kind == IDS_STRING)
        return true;
    for (size_t i = 0; i < result->array_count; i++) {
        struct array *array = &result->arrays[i];
        struct vertex_ids selected;
        if (!array->holds_vertices || array->role == ARRAY_PER_ELEMENT)
            continue;
        if (!select_ids(encoding, array, &selected))
            return false;
        array->data = selected.integers;
        array->dtype = selected.is_unsigned ? DTYPE_UINT64 : DTYPE_INT64;
        array->holds_vertices = false;
    }
    return true;
}

void exchange_stop_clocks(struct exchange *exchange, double since)
{
    exchange->timing->encode = milliseconds_since(since);
    exchange->timing->total = exchange->timing->receive + milliseconds_since(exchange->started);
}

struct encoding exchange_encoding(struct exchange *exchange)
{
    struct call *call = exchange->call;
    return (struct encoding){.arena = call->arena,
                             .result = &call->result,
                             .options = &call->options,
                             .warnings = &call->warnings,
                             .file_name = exchange->question->file_name,
                             .raster = call->job.raster,
                             .ids = call->job.raster ? NULL : &call->input.ids};
}

static bool write_json(struct exchange *exchange, double started, struct reply_body *body)
{
    if (exchange->call->operation->scope == ON_EXPORT) {
        bool written = write_exported_graph(exchange->call, body);
        exchange_stop_clocks(exchange, started);
        return written;
    }
    struct encoding encoding = exchange_encoding(exchange);
    struct printer printer = {.body = body};
    print_summary_start(&printer, exchange->call);
    if (!printer_finish(&printer) || !encode_json_members(&encoding, body))
        return false;
    exchange_stop_clocks(exchange, started);
    print_summary_end(&printer, exchange);
    print_char(&printer, '\n');
    return printer_finish(&printer);
}

bool exchange_write(struct exchange *exchange, struct reply_body *body)
{
    double started = clock_seconds();
    if (exchange->form == OUTPUT_JSON)
        return write_json(exchange, started, body);
    struct call *call = exchange->call;
    const struct output_form *form = &output_forms[exchange->form];
    struct encoding encoding = exchange_encoding(exchange);
    if (form->one_array) {
        const char *name = option_word(OPTION_FIELDS, call->fields);
        encoding.main = exchange->main_array = result_find_array(&call->result, name);
        if (!encoding.main)
            return failure_set(call->arena->failure, FAILURE_INTERNAL, "The result lacks `%s`.",
                               name);
    }
    bool written = (!form->binary || turn_lists_into_ids(&encoding, &call->result)) &&
                   form->encode(&encoding, body);
    exchange_stop_clocks(exchange, started);
    return written;
}
