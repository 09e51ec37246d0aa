// Encodes a finished call's reply, and gives it its headers.
#include <stdio.h>

#include "api/core/call/accept.h"
#include "api/core/call/reply.h"
#include "api/core/options/option_table.h"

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

static void stop_clocks(const struct api_call *call, double encoding_started,
                        struct api_timing *timing)
{
    timing->encode = milliseconds_since(encoding_started);
    timing->total = timing->receive + milliseconds_since(call->started);
}

static bool encode_json(struct api_call *call, const struct encoding *encoding, double started,
                        struct api_timing *timing, struct reply_body *body)
{
    struct printer printer = {.body = body};
    call->request.route->summarise(&printer, call);
    if (!printer_finish(&printer) || !encode_json_members(encoding, body))
        return false;
    stop_clocks(call, started, timing);
    print_summary_end(&printer, call, timing);
    print_char(&printer, '\n');
    return printer_finish(&printer);
}

static bool encode_other(struct api_call *call, struct encoding *encoding, struct reply_body *body)
{
    const struct output_form *form = &output_forms[call->output];
    if (form->one_array) {
        const char *name = option_word(OPTION_FIELDS, call->fields);
        encoding->main = result_find_array(&call->result, name);
        if (!encoding->main)
            return failure_set(call->arena->failure, FAILURE_INTERNAL, "The result lacks `%s`.",
                               name);
    }
    return (!form->binary || turn_lists_into_ids(encoding, &call->result)) &&
           form->encode(encoding, body);
}

// A NULL value is one that could not be made.
static bool add_made_header(struct api_reply *reply, const char *name, const char *value)
{
    reply_add_header(reply, name, value);
    return value != NULL;
}

static const char *location_of(const struct api_call *call)
{
    size_t size = sizeof "/graphs/" + MAX_GRAPH_NAME;
    char *location = arena_alloc(call->arena, size);
    if (location)
        snprintf(location, size, "/graphs/%s", call->held->name);
    return location;
}

bool api_respond(struct api_call *call, struct api_timing *timing, struct api_reply *reply)
{
    double started = clock_seconds();
    const struct output_form *form = &output_forms[call->output];
    bool json = call->output == OUTPUT_JSON;
    struct reply_body body = {.arena = call->arena};
    struct encoding encoding = {.arena = call->arena,
                                .result = &call->result,
                                .options = &call->options,
                                .warnings = &call->warnings,
                                .file_name = call->request.file_name,
                                .raster = call->job.raster,
                                .ids = call->job.raster ? NULL : &call->input.ids};
    if (!(json ? encode_json(call, &encoding, started, timing, &body)
               : encode_other(call, &encoding, &body)))
        return false;
    enum coding coding =
        form->compressed ? CODING_NONE : accepted_coding(call->request.accept_encoding);
    if (coding != CODING_NONE && !compress_body(&body, &coding))
        return false;
    if (!json || coding != CODING_NONE)
        stop_clocks(call, started, timing);

    reply_start(reply, call->created ? 201 : 200, form->media_type, &body);
    reply_add_header(reply, "Vary", "Accept, Accept-Encoding");
    if (coding != CODING_NONE)
        reply_add_header(reply, "Content-Encoding", coding == CODING_ZSTD ? "zstd" : "gzip");
    return add_made_header(reply, "Server-Timing", server_timing_header(call->arena, timing)) &&
           (json || add_made_header(reply, "Skerry-Summary",
                                    summary_header(call, encoding.main, timing))) &&
           (!call->created || add_made_header(reply, "Location", location_of(call)));
}
