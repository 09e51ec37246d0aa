#include "server/daemon/http/reply.h"

#include <stdio.h>

#include "api/exchange/summary.h"
#include "server/daemon/http/accept.h"

// Proxies refuse long headers, nginx from 4 KiB for all of them together. Only the kernels of
// profile=true can take the summary past that.
enum { MAX_SUMMARY = 7 << 10, MAX_SERVER_TIMING = 512 };

void reply_add_header(struct reply *reply, const char *name, const char *value)
{
    if (reply->header_count < MAX_OWN_HEADERS)
        reply->headers[reply->header_count++] = (struct header){name, value};
}

void reply_add_version(struct reply *reply, const struct graph_version *version)
{
    snprintf(reply->tag, sizeof reply->tag, "\"%s\"", version->text);
    reply_add_header(reply, "ETag", reply->tag);
}

void reply_start(struct reply *reply, unsigned status, const char *media_type,
                 const struct reply_body *body)
{
    *reply = (struct reply){.status = status, .parts = body->parts, .part_count = body->count};
    reply_add_header(reply, "Content-Type", media_type);
}

static bool add_summary(struct reply *reply, const struct exchange *exchange)
{
    char *text = arena_alloc(exchange->arena, MAX_SUMMARY);
    if (!text)
        return false;
    struct printer printer = printer_into(text, MAX_SUMMARY);
    printer.ascii = true;
    print_summary(&printer, exchange);
    print_char(&printer, '\0');
    reply_add_header(reply, "Skerry-Summary", text);
    return printer_finish(&printer) ||
           failure_set(exchange->arena->failure, FAILURE_INAPPLICABLE,
                       "The kernels of `profile` do not fit in a header. Use output=json with it.");
}

static bool add_server_timing(struct reply *reply, const struct exchange *exchange)
{
    char *text = arena_alloc(exchange->arena, MAX_SERVER_TIMING);
    if (!text)
        return false;
    struct printer printer = printer_into(text, MAX_SERVER_TIMING);
    print_stages(&printer, exchange->timing, ";dur=", ", ");
    print_char(&printer, '\0');
    reply_add_header(reply, "Server-Timing", text);
    return true;
}

static bool add_location(struct reply *reply, const struct call *call)
{
    size_t size = sizeof "/graphs/" + MAX_GRAPH_NAME;
    char *location = arena_alloc(call->arena, size);
    if (!location)
        return false;
    snprintf(location, size, "/graphs/%s", call->graph_name);
    reply_add_header(reply, "Location", location);
    return true;
}

bool reply_with_answer(struct reply *reply, struct exchange *exchange, const char *accept_encoding)
{
    double started = clock_seconds();
    const struct call *call = exchange->call;
    const struct output_form *form = &output_forms[exchange->form];
    struct reply_body body = {.arena = exchange->arena};
    enum coding coding = form->compressed ? CODING_NONE : accepted_coding(accept_encoding);
    if (!exchange_write(exchange, &body) ||
        (coding != CODING_NONE && !compress_body(&body, &coding)))
        return false;

    reply_start(reply, call->created ? 201 : 200, form->media_type, &body);
    reply_add_header(reply, "Vary", "Accept, Accept-Encoding");
    if (call->held)
        reply_add_version(reply, &call->held->version);
    if (coding != CODING_NONE) {
        exchange_stop_clocks(exchange, started);
        reply_add_header(reply, "Content-Encoding", coding == CODING_ZSTD ? "zstd" : "gzip");
    }
    return add_server_timing(reply, exchange) &&
           (exchange->form == OUTPUT_JSON || add_summary(reply, exchange)) &&
           (!call->created || add_location(reply, call));
}
