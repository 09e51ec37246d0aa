#include "api/exchange/problem.h"

#include <string.h>

#include "api/formats/encode/printer.h"

const struct problem_kind problem_kinds[] = {
    [FAILURE_MALFORMED] = {400, "malformed", "Malformed input"},
    [FAILURE_AMBIGUOUS] = {400, "ambiguous", "Ambiguous input"},
    [FAILURE_BAD_OPTION] = {400, "bad_option", "Bad option"},
    [FAILURE_UNKNOWN_OPTION] = {400, "unknown_option", "Unknown option"},
    [FAILURE_UNAUTHORIZED] = {401, "unauthorized", "Unauthorized"},
    [FAILURE_FORBIDDEN] = {403, "foreign_origin", "Origin not allowed"},
    [FAILURE_NO_ROUTE] = {404, "no_such_route", "No such route"},
    [FAILURE_NO_GRAPH] = {404, "no_such_graph", "No such graph"},
    [FAILURE_METHOD] = {405, "method_not_allowed", "Method not allowed"},
    [FAILURE_STALE_GRAPH] = {409, "stale_graph", "Stale graph"},
    [FAILURE_PRECONDITION] = {412, "precondition_failed", "Precondition failed"},
    [FAILURE_TOO_LARGE] = {413, "too_large", "Over a limit"},
    [FAILURE_URL_TOO_LONG] = {414, "url_too_long", "URL too long"},
    [FAILURE_UNKNOWN_FORMAT] = {415, "unknown_format", "Unknown format"},
    [FAILURE_INAPPLICABLE] = {422, "inapplicable_option", "Option does not apply"},
    [FAILURE_IMPOSSIBLE] = {422, "impossible", "Impossible request"},
    [FAILURE_QUEUE_FULL] = {429, "queue_full", "Queue full"},
    [FAILURE_MEMORY_BUSY] = {429, "memory_busy", "Memory budget full"},
    [FAILURE_CANCELLED] = {499, "client_left", "Client left"}, // nginx's status, for the log
    [FAILURE_INTERNAL] = {500, "internal", "Internal error"},
    [FAILURE_STOPPING] = {503, "stopping", "Stopping"},
    [FAILURE_DEVICE_LOST] = {503, "device_lost", "Device lost"},
    [FAILURE_TIMED_OUT] = {504, "timed_out", "Timed out"},
    [FAILURE_DEVICE_FULL] = {507, "no_room", "No room"},
};

const size_t problem_kind_count = sizeof problem_kinds / sizeof *problem_kinds;

_Static_assert(sizeof((struct problem *)0)->json >=
                   sizeof "\\u0000" * sizeof((struct failure *)0)->detail + 256,
               "a detail must fit even when every byte of it is escaped");

const struct problem_kind *problem_kind_of(const struct failure *failure)
{
    bool known = failure->kind < problem_kind_count && problem_kinds[failure->kind].status;
    return &problem_kinds[known ? failure->kind : FAILURE_INTERNAL];
}

void describe_failure(const struct failure *failure, struct problem *problem)
{
    const struct problem_kind *kind = problem_kind_of(failure);
    struct printer printer = printer_into(problem->json, sizeof problem->json);
    print_text(&printer, "{\"status\":");
    print_integer(&printer, kind->status);
    print_json_key(&printer, "title");
    print_json_string(&printer, kind->title);
    print_json_key(&printer, "code");
    print_json_string(&printer, kind->code);
    print_json_key(&printer, "detail");
    print_json_string(&printer, *failure->detail ? failure->detail : kind->title);
    print_text(&printer, "}\n");
    *printer.at = '\0';
    problem->status = kind->status;
    problem->code = kind->code;
    problem->size = strlen(problem->json);
}
