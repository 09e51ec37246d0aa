#include "api/exchange/summary.h"

// Proxies refuse long headers. So a summary in ASCII keeps as many warnings as fit in this, and has
// `counts` only for a small batch.
enum { MAX_HEADER_WARNINGS = 2 << 10, MAX_HEADER_COUNTS = 100 };

static void print_json_count(struct printer *printer, const char *name, int64_t value)
{
    print_json_key(printer, name);
    print_integer(printer, value);
}

static void print_ignored_values(struct printer *printer, const struct vertex_ids *ids)
{
    if (ids->traits.limits_sharing)
        print_json_count(printer, "ignored_values", (int64_t)ids->traits.ignored_values);
}

void print_graph_start(struct printer *printer, const struct named_graph *named)
{
    const struct graph *graph = &named->input.graph;
    print_text(printer, "{\"name\":");
    print_json_string(printer, named->name);
    print_json_key(printer, "version");
    print_json_string(printer, named->version.text);
    print_json_count(printer, "num_vertices", graph->vertex_count);
    print_json_count(printer, "num_edges", graph->edge_count);
    print_ignored_values(printer, &named->input.ids);
    print_text(printer, graph->directed ? ",\"directed\":true" : ",\"directed\":false");
    print_text(printer,
               named->resident->graph.weights ? ",\"weighted\":true" : ",\"weighted\":false");
    print_json_key(printer, "ids");
    print_json_string(printer, named->input.ids.kind == IDS_STRING ? "string" : "integer");
    print_json_count(printer, "device_bytes", (int64_t)resident_graph_bytes(named->resident));
}

void print_summary_start(struct printer *printer, const struct call *call)
{
    if (call->graph_name) {
        print_graph_start(printer, call->held);
    } else if (call->held) {
        print_text(printer, "{\"version\":");
        print_json_string(printer, call->held->version.text);
    }
    for (size_t i = 0; i < call->result.scalar_count; i++) {
        print_char(printer, i || call->held ? ',' : '{');
        print_json_string(printer, call->result.scalars[i].name);
        print_char(printer, ':');
        print_integer(printer, call->result.scalars[i].value);
    }
    if (call->graph_name)
        return;
    if (call->input.kind == INPUT_GRAPH) {
        const struct graph *graph = &call->input.graph;
        print_json_count(printer, "num_vertices", graph->vertex_count);
        print_json_count(printer, "num_edges", graph->edge_count);
        print_ignored_values(printer, &call->input.ids);
        print_text(printer, graph->directed ? ",\"directed\":true" : ",\"directed\":false");
        return;
    }
    print_json_key(printer, "shape");
    for (unsigned axis = 0; axis < call->input.raster.rank; axis++) {
        print_char(printer, axis ? ',' : '[');
        print_integer(printer, call->input.raster.shape[axis]);
    }
    print_char(printer, ']');
    if (call->result.unit) {
        print_json_key(printer, "unit");
        print_json_string(printer, call->result.unit);
    }
}

static const struct {
    const char *name;
    size_t offset;
} stages[] = {
#define STAGE(name)                                                                                \
    {                                                                                              \
#name, offsetof(struct stage_times, name)                                                  \
    }
    STAGE(receive), STAGE(decode),   STAGE(queue),  STAGE(upload),
    STAGE(compute), STAGE(download), STAGE(encode), STAGE(total),
};

// To a tenth of a microsecond.
static void print_milliseconds(struct printer *printer, double ms)
{
    int64_t ticks = ms > 0 && ms < 1e14 ? (int64_t)(ms * 1e4 + 0.5) : 0;
    print_integer(printer, ticks / 10000);
    print_char(printer, '.');
    for (int64_t place = 1000; place > 0; place /= 10)
        print_char(printer, (char)('0' + ticks / place % 10));
}

void print_stages(struct printer *printer, const struct stage_times *timing, const char *link,
                  const char *separator)
{
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        print_text(printer, i ? separator : "");
        print_text(printer, stages[i].name);
        print_text(printer, link);
        print_milliseconds(printer, *(const double *)((const char *)timing + stages[i].offset));
    }
}

static void print_kernels(struct printer *printer, const struct gpu_timing *timing)
{
    print_text(printer, ",\"kernels\":[");
    for (size_t i = 0; i < timing->kernel_count; i++) {
        print_text(printer, i ? ",{\"name\":" : "{\"name\":");
        print_json_string(printer, timing->kernels[i].name);
        print_json_count(printer, "dispatches", (int64_t)timing->kernels[i].dispatches);
        print_json_key(printer, "ms");
        print_milliseconds(printer, timing->kernels[i].ms);
        print_char(printer, '}');
    }
    print_char(printer, ']');
}

static bool fits_in_header(const char *warning, size_t *room)
{
    char text[MAX_HEADER_WARNINGS];
    struct printer trial = printer_into(text, *room);
    trial.ascii = true;
    print_json_string(&trial, warning);
    if (!trial.failed)
        *room -= (size_t)(trial.at - text);
    return !trial.failed;
}

static void print_warnings(struct printer *printer, const struct warnings *warnings)
{
    size_t room = MAX_HEADER_WARNINGS;
    print_json_key(printer, "warnings");
    for (size_t i = 0; i < warnings->count; i++) {
        print_char(printer, i ? ',' : '[');
        if (printer->ascii && !fits_in_header(warnings->texts[i], &room)) {
            print_json_string(printer, "There are more warnings, which output=json shows.");
            break;
        }
        print_json_string(printer, warnings->texts[i]);
    }
    print_char(printer, ']');
}

void print_summary_end(struct printer *printer, const struct exchange *exchange)
{
    const struct call *call = exchange->call;
    if (exchange->question->file_name) {
        print_json_key(printer, "file");
        print_json_string(printer, exchange->question->file_name);
    }
    if (call->job.algorithm) {
        print_json_key(printer, "algorithm");
        print_json_string(printer, call->job.algorithm->name);
        print_json_count(printer, "iterations", (int64_t)call->result.iterations);
    }
    print_json_key(printer, "device");
    print_json_string(printer, gpu_describe(call->engine->device)->name);
    print_text(printer, ",\"timing_ms\":{\"");
    print_stages(printer, exchange->timing, "\":", ",\"");
    print_char(printer, '}');
    if (call->job.profile)
        print_kernels(printer, &call->device_timing);
    if (call->warnings.count)
        print_warnings(printer, &call->warnings);
    print_char(printer, '}');
}

void print_summary(struct printer *printer, const struct exchange *exchange)
{
    const struct call *call = exchange->call;
    const struct array *main = exchange->main_array;
    print_summary_start(printer, call);
    if (main) {
        print_json_key(printer, "dtype");
        print_json_string(printer, dtypes[main->dtype].name);
    }
    if (main && call->input.kind == INPUT_GRAPH && call->input.ids.first != 0) {
        print_json_key(printer, "first_id");
        print_integer_id(printer, &call->input.ids, 0);
    }
    for (size_t i = 0; i < call->result.array_count; i++) {
        const struct array *array = &call->result.arrays[i];
        if (array->role == ARRAY_SUMMARY && array_size(array) <= MAX_HEADER_COUNTS) {
            print_json_key(printer, array->name);
            print_json_numbers(printer, array);
        }
    }
    print_summary_end(printer, exchange);
}
