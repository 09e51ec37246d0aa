#include "server/settings/advice.h"

#include <stddef.h>

const char *advise_operator(enum cause cause)
{
    switch (cause) {
    case CAUSE_BODY_LIMIT:
        return "The flag --max-body sets that limit.";
    case CAUSE_PIXEL_LIMIT:
        return "The flag --max-pixels sets that limit.";
    case CAUSE_VERTEX_LIMIT:
        return "The flag --max-vertices sets that limit.";
    case CAUSE_EDGE_LIMIT:
        return "The flag --max-edges sets that limit.";
    case CAUSE_MEMORY_LIMIT:
        return "The flag --max-memory sets that limit.";
    case CAUSE_TIME_LIMIT:
        return "The flag --timeout sets that limit.";
    default:
        return NULL;
    }
}

const char *advise_http_caller(enum cause cause)
{
    switch (cause) {
    case CAUSE_RESIDENT_GRAPHS:
        return "GET /graphs lists them, and DELETE /graphs/{name} frees one.";
    case CAUSE_EMPTY_BODY:
        return "With curl, use --data-binary @FILE.";
    case CAUSE_DAMAGED_BYTES:
        return "With curl, use --data-binary @file, since -d damages binary data.";
    case CAUSE_LOST_LINE_ENDS:
        return "With curl, use --data-binary: -d removes the line ends.";
    case CAUSE_BAD_MULTIPART:
        return "Let the client write the form and its header, as curl -F file=@name does.";
    default:
        return advise_operator(cause);
    }
}
