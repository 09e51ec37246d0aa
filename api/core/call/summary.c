// What a reply says besides its arrays: scalars, timings and warnings, in the body or in headers.
#include "api/core/call/reply.h"

// Proxies refuse long headers, nginx from 4 KiB for all of them together. So Skerry-Summary keeps
// as many warnings as fit in a part of that, and has `counts` only for a small batch. Only the
// kernels of profile=true can take it further, to MAX_SUMMARY.
enum { MAX_SUMMARY = 7 << 10, MAX_HEADER_WARNINGS = 2 << 10, MAX_HEADER_COUNTS = 100 };
enum { MAX_SERVER_TIMING = 512 };

static const struct {
    const char *name;
    size_t offset;
} stages[] = {
#define STAGE(name)                                                                                \
    {                                                                                              \
#name, offsetof(struct api_timing, name)                                                   \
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

// Each stage's name, then `link`, then its time, with `separator` between stages.
static void print_stages(struct printer *printer, const struct api_timing *timing, const char *link,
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

void print_summary_end(struct printer *printer, const struct api_call *call,
                       const struct api_timing *timing)
{
    if (call->request.file_name) {
        print_json_key(printer, "file");
        print_json_string(printer, call->request.file_name);
    }
    if (call->job.algorithm) {
        print_json_key(printer, "algorithm");
        print_json_string(printer, call->job.algorithm->name);
        print_json_count(printer, "iterations", (int64_t)call->result.iterations);
    }
    print_json_key(printer, "device");
    print_json_string(printer, gpu_describe(call->engine->device)->name);
    print_text(printer, ",\"timing_ms\":{\"");
    print_stages(printer, timing, "\":", ",\"");
    print_char(printer, '}');
    if (call->job.profile)
        print_kernels(printer, &call->device_timing);
    if (call->warnings.count)
        print_warnings(printer, &call->warnings);
    print_char(printer, '}');
}

const char *summary_header(const struct api_call *call, const struct array *main,
                           const struct api_timing *timing)
{
    char *text = arena_alloc(call->arena, MAX_SUMMARY);
    if (!text)
        return NULL;
    struct printer printer = printer_into(text, MAX_SUMMARY);
    printer.ascii = true;
    call->request.route->summarise(&printer, call);
    if (main) {
        print_json_key(&printer, "dtype");
        print_json_string(&printer, dtypes[main->dtype].name);
    }
    if (main && call->input.kind == INPUT_GRAPH && call->input.ids.first != 0) {
        print_json_key(&printer, "first_id");
        print_integer_id(&printer, &call->input.ids, 0);
    }
    for (size_t i = 0; i < call->result.array_count; i++) {
        const struct array *array = &call->result.arrays[i];
        if (array->role == ARRAY_SUMMARY && array_size(array) <= MAX_HEADER_COUNTS) {
            print_json_key(&printer, array->name);
            print_json_numbers(&printer, array);
        }
    }
    print_summary_end(&printer, call, timing);
    print_char(&printer, '\0');
    if (printer_finish(&printer))
        return text;
    failure_set(call->arena->failure, FAILURE_INAPPLICABLE,
                "The kernels of `profile` do not fit in a header. Use output=json with it.");
    return NULL;
}

const char *server_timing_header(struct arena *arena, const struct api_timing *timing)
{
    char *text = arena_alloc(arena, MAX_SERVER_TIMING);
    if (text) {
        struct printer printer = printer_into(text, MAX_SERVER_TIMING);
        print_stages(&printer, timing, ";dur=", ", ");
        print_char(&printer, '\0');
    }
    return text;
}
