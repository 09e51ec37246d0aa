#include "api/core/call/reply.h"

void reply_add_header(struct api_reply *reply, const char *name, const char *value)
{
    if (reply->header_count < API_MAX_HEADERS)
        reply->headers[reply->header_count++] = (struct api_header){name, value};
}

void reply_start(struct api_reply *reply, unsigned status, const char *media_type,
                 const struct reply_body *body)
{
    *reply = (struct api_reply){.status = status, .parts = body->parts, .part_count = body->count};
    reply_add_header(reply, "Content-Type", media_type);
}

bool reply_with_document(struct arena *arena, cJSON *document, struct api_reply *reply)
{
    char *text = document ? cJSON_PrintUnformatted(document) : NULL;
    cJSON_Delete(document);
    if (!text)
        return failure_set(arena->failure, FAILURE_MEMORY_BUSY,
                           "The host has no memory free. Try again.");
    struct reply_body body = {.arena = arena};
    struct printer printer = {.body = &body};
    print_text(&printer, text);
    print_char(&printer, '\n');
    cJSON_free(text);
    if (!printer_finish(&printer))
        return false;
    reply_start(reply, 200, output_forms[OUTPUT_JSON].media_type, &body);
    return true;
}
